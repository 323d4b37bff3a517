#include "sources/downloader.h"

#include <curl/curl.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/digest.h"
#include "base/status_macros.h"
#include "formats/text/input.h"
#include "formats/text/utf8.h"
#include "system/files.h"

namespace faultgrid {
namespace {

namespace fs = std::filesystem;

constexpr long kPatienceSeconds = 30;

absl::StatusOr<bool> HasDigest(const fs::path& path, const std::string& sha256) {
  ASSIGN_OR_RETURN(const std::string content, ReadFile(path));
  return sha256.empty() || Digest::Of(content).Hex() == sha256;
}

struct Sink {
  std::FILE* file;
  CURL* curl;
  const Download& download;
  // What an earlier transfer left.
  size_t resumed_bytes;
  // The errno value that stopped the transfer.
  int error = 0;
};

// Flushes at once, so that an interrupted process leaves all that it received.
size_t Append(char* bytes, size_t /*one*/, size_t size, void* opaque_sink) {
  Sink& sink = *static_cast<Sink*>(opaque_sink);
  if (static_cast<size_t>(std::ftell(sink.file)) + size > kMaxFileBytes) {
    sink.error = EFBIG;
  } else if (std::fwrite(bytes, 1, size, sink.file) != size || std::fflush(sink.file) != 0) {
    sink.error = errno;
  } else if (sink.download.progress) {
    curl_off_t length = 0;
    curl_easy_getinfo(sink.curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
    sink.download.progress(std::ftell(sink.file), length > 0 ? sink.resumed_bytes + length : 0);
  }
  return sink.error == 0 ? size : 0;
}

absl::Status TransferError(CURL* curl, CURLcode code, const std::string& url) {
  const std::string address = Printable(url);
  if (code == CURLE_HTTP_RETURNED_ERROR || code == CURLE_RANGE_ERROR) {
    long http_status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &http_status);
    const std::string answer = absl::StrCat(address, ": the server answered ", http_status);
    if (code == CURLE_RANGE_ERROR || http_status == 416) return absl::OutOfRangeError(answer);
    if (http_status == 429 || http_status >= 500)
      return absl::UnavailableError(absl::StrCat(answer, "; try again later"));
    return absl::NotFoundError(absl::StrCat(answer, "; check the address, or use another mirror"));
  }
  return absl::UnavailableError(
      absl::StrCat(address, ": ", curl_easy_strerror(code),
                   "; check the address and the network, then run the same command to resume"));
}

}  // namespace

Downloader::Downloader() : curl_(curl_easy_init(), curl_easy_cleanup) {
  CURL* const curl = curl_.get();
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "faultgrid");
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, kPatienceSeconds);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, kPatienceSeconds);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, Append);
}

absl::StatusOr<DownloadOutcome> Downloader::Fetch(const Download& download) {
  if (Exists(download.destination)) {
    ASSIGN_OR_RETURN(const bool same, HasDigest(download.destination, download.sha256));
    if (same) return DownloadOutcome::kAlreadyThere;
    return absl::AlreadyExistsError(absl::StrCat(Printable(download.destination.string()),
                                                 ": the file differs from the published one and "
                                                 "was left alone; move it away to fetch that one"));
  }

  const fs::path part = download.destination.string() + ".part";
  const bool resuming = Exists(part);
  absl::Status status = Complete(download, part);
  // The server cannot resume, or what was there is not the start of this file.
  if (resuming && (absl::IsOutOfRange(status) || absl::IsDataLoss(status))) {
    std::remove(part.c_str());
    status = Complete(download, part);
  }
  std::error_code error;
  if (absl::IsDataLoss(status) || (!status.ok() && fs::is_empty(part, error)))
    std::remove(part.c_str());
  RETURN_IF_ERROR(status);
  fs::rename(part, download.destination, error);
  if (error) return FileError(download.destination, "write it", error.value());
  return DownloadOutcome::kDownloaded;
}

absl::Status Downloader::Complete(const Download& download, const fs::path& part) {
  std::FILE* const file = std::fopen(part.c_str(), "abe");
  if (file == nullptr) return FileError(part, "write it", errno);
  const absl::Cleanup closer = [file] { std::fclose(file); };
  std::fseek(file, 0, SEEK_END);

  CURL* const curl = curl_.get();
  curl_easy_setopt(curl, CURLOPT_URL, download.url.c_str());
  curl_easy_setopt(curl, CURLOPT_RESUME_FROM_LARGE, static_cast<curl_off_t>(std::ftell(file)));
  Sink sink{file, curl, download, static_cast<size_t>(std::ftell(file))};
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &sink);
  const CURLcode code = curl_easy_perform(curl);
  if (sink.error != 0) return FileError(part, "write it", sink.error);
  if (code != CURLE_OK) return TransferError(curl, code, download.url);

  ASSIGN_OR_RETURN(const bool good, HasDigest(part, download.sha256));
  if (good) return absl::OkStatus();
  return absl::DataLossError(absl::StrCat(Printable(download.url),
                                          ": the content does not have the expected SHA-256 and "
                                          "was discarded; try again, or use another mirror"));
}

absl::StatusOr<std::string> Downloader::StatedSha256(const std::string& url) {
  CURL* const curl = curl_.get();
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_RESUME_FROM_LARGE, curl_off_t{0});
  curl_easy_setopt(curl, CURLOPT_NOBODY, 1L);
  const CURLcode code = curl_easy_perform(curl);
  curl_easy_setopt(curl, CURLOPT_HTTPGET, 1L);
  if (code != CURLE_OK) return TransferError(curl, code, url);

  // A hub that redirects to its storage gives the file's own tag with the redirect.
  curl_header* header = nullptr;
  if (curl_easy_header(curl, "X-Linked-ETag", 0, CURLH_HEADER, 0, &header) != CURLHE_OK &&
      curl_easy_header(curl, "ETag", 0, CURLH_HEADER, -1, &header) != CURLHE_OK) {
    return "";
  }
  std::string tag(absl::StripPrefix(header->value, "W/"));
  std::erase(tag, '"');
  return tag.size() == 64 ? tag : "";
}

std::string Downloader::UrlOf(absl::string_view base, absl::string_view path) const {
  std::string url(absl::StripSuffix(base, "/"));
  for (const absl::string_view segment : absl::StrSplit(path, '/', absl::SkipEmpty())) {
    char* const escaped =
        curl_easy_escape(curl_.get(), segment.data(), static_cast<int>(segment.size()));
    absl::StrAppend(&url, "/", absl::NullSafeStringView(escaped));
    curl_free(escaped);
  }
  return url;
}

}  // namespace faultgrid
