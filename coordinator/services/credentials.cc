#include "coordinator/services/credentials.h"

#include <openssl/ec.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>
#include <sys/stat.h>

#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "protocol/access_file.h"
#include "system/files.h"
#include "system/secret.h"

namespace faultgrid {
namespace {

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

constexpr int64_t kDaySeconds = 24 * 60 * 60;

std::string Contents(BIO& memory) {
  char* data = nullptr;
  const int64_t size = BIO_get_mem_data(&memory, &data);
  return {data, static_cast<size_t>(size)};
}

// A self-signed certificate that is good for twenty years, from yesterday in case clocks differ.
absl::StatusOr<Credentials> MakeCredentials() {
  const Owned<EVP_PKEY> key(EVP_EC_gen("P-256"), EVP_PKEY_free);
  const Owned<X509> certificate(X509_new(), X509_free);
  const Owned<X509_EXTENSION> host(
      X509V3_EXT_conf_nid(nullptr, nullptr, NID_subject_alt_name,
                          absl::StrCat("DNS:", kCertificateName).c_str()),
      X509_EXTENSION_free);
  const Owned<BIO> certificate_text(BIO_new(BIO_s_mem()), BIO_free_all);
  const Owned<BIO> key_text(BIO_new(BIO_s_mem()), BIO_free_all);
  X509* const x509 = certificate.get();
  const bool made =
      key && certificate && host && certificate_text && key_text &&
      X509_set_version(x509, X509_VERSION_3) && ASN1_INTEGER_set(X509_get_serialNumber(x509), 1) &&
      X509_gmtime_adj(X509_getm_notBefore(x509), -kDaySeconds) &&
      X509_gmtime_adj(X509_getm_notAfter(x509), 20 * 365 * kDaySeconds) &&
      X509_NAME_add_entry_by_txt(X509_get_subject_name(x509), "CN", MBSTRING_ASC,
                                 reinterpret_cast<const unsigned char*>(kCertificateName), -1, -1,
                                 0) &&
      X509_set_issuer_name(x509, X509_get_subject_name(x509)) &&
      X509_add_ext(x509, host.get(), -1) && X509_set_pubkey(x509, key.get()) &&
      X509_sign(x509, key.get(), EVP_sha256()) &&
      PEM_write_bio_X509(certificate_text.get(), x509) &&
      PEM_write_bio_PrivateKey(key_text.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  if (!made) return absl::InternalError("OpenSSL cannot make a certificate");
  ASSIGN_OR_RETURN(std::string token, MakeSecret());
  return Credentials{.certificate = Contents(*certificate_text),
                     .private_key = Contents(*key_text),
                     .token = std::move(token)};
}

}  // namespace

absl::StatusOr<Credentials> LoadCredentials(const std::filesystem::path& store) {
  const std::filesystem::path folder = store / "credentials";
  const std::filesystem::path certificate = folder / "certificate.pem";
  const std::filesystem::path private_key = folder / "key.pem";
  const std::filesystem::path token = folder / "token";
  // The token is written last, so with it the others are whole.
  if (!Exists(token)) {
    ASSIGN_OR_RETURN(const Credentials made, MakeCredentials());
    mkdir(folder.c_str(), S_IRWXU);  // The first write reports any failure.
    RETURN_IF_ERROR(WriteFileAtomically(certificate, made.certificate, kOwnerOnly));
    RETURN_IF_ERROR(WriteFileAtomically(private_key, made.private_key, kOwnerOnly));
    RETURN_IF_ERROR(WriteFileAtomically(token, made.token, kOwnerOnly));
  }
  Credentials credentials;
  ASSIGN_OR_RETURN(credentials.certificate, ReadFile(certificate));
  ASSIGN_OR_RETURN(credentials.private_key, ReadFile(private_key));
  ASSIGN_OR_RETURN(credentials.token, ReadFile(token));
  absl::StripAsciiWhitespace(&credentials.token);
  if (credentials.token.empty()) {
    return absl::FailedPreconditionError(
        absl::StrCat(token.string(), " is empty; delete it to get new credentials"));
  }
  return credentials;
}

}  // namespace faultgrid
