#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/digest.h"
#include "engine/text/embeddings.h"
#include "faultgrid/v1/selection.pb.h"

// Embeddings as they are sent and stored: by their text, whichever item has it.

namespace faultgrid {

using TextId = uint64_t;
TextId IdOfText(absl::string_view text);

// The vector is there, and has the dimension of any others in `vectors`.
void Append(Embedding vector, v1::Vectors& vectors);
// Views into `vectors`. DataLoss unless it holds `count` well-formed ones.
absl::StatusOr<std::vector<Embedding>> Unpack(const v1::Vectors& vectors, size_t count);

// Cuts texts into the shards of `corpus`, whose blobs go into `blobs`. The texts themselves decide
// where a shard ends, so a list with a few changes has mostly the same shards, and their results.
void AddShards(std::vector<std::string> texts, v1::CorpusInfo& corpus,
               std::map<Digest, std::string>& blobs);

}  // namespace faultgrid
