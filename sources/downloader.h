#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace faultgrid {

struct Download {
  // http or https.
  std::string url;
  // Of the content, in lower-case hexadecimal. Empty to take any content.
  std::string sha256;
  std::filesystem::path destination;
  // Told the bytes so far, and how many there are in all, or 0 if the server does not say.
  std::function<void(size_t, size_t)> progress;
};

enum class DownloadOutcome { kDownloaded, kAlreadyThere };

// Fetches files of known content, up to 1 GiB each, over connections that it keeps open. Not
// thread-safe.
class Downloader {
 public:
  Downloader();

  // The destination appears only with the right content. Until then the bytes are in
  // "<destination>.part", from where a later call goes on. Errors:
  //   AlreadyExists  another file is at the destination, and stays as it is;
  //   NotFound       the server refused this file;
  //   DataLoss       it sent other content;
  //   Unavailable    it cannot be reached, or the transfer broke off.
  absl::StatusOr<DownloadOutcome> Fetch(const Download& download);

  // The SHA-256 that the server gives as a file's entity tag, as a model hub does for large files.
  // Empty if the tag is something else.
  absl::StatusOr<std::string> StatedSha256(const std::string& url);

  // `base` and, below it, `path` with each of its segments escaped.
  std::string UrlOf(absl::string_view base, absl::string_view path) const;

 private:
  // Adds what `part` lacks, and checks the whole.
  absl::Status Complete(const Download& download, const std::filesystem::path& part);

  // A CURL handle.
  std::unique_ptr<void, void (*)(void*)> curl_;
};

}  // namespace faultgrid
