#pragma once

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "client/cli/terminal.h"
#include "faultgrid/v1/table.pb.h"

namespace faultgrid {

// Gathers remarks on tables, so that one that holds for many is said once.
class TableNotes {
 public:
  void Add(const std::string& table, const std::string& note) {
    const auto [entry, is_new] = places_.try_emplace(note, notes_.size());
    if (is_new) {
      notes_.push_back({.text = note, .first_table = table});
    } else {
      ++notes_[entry->second].other_tables;
    }
  }

  // Such as "ant-1.3 and 4 more: <note>", in order of first appearance.
  std::vector<std::string> Lines() const {
    std::vector<std::string> lines;
    for (const Note& note : notes_) {
      const std::string others =
          note.other_tables == 0 ? "" : absl::StrCat(" and ", note.other_tables, " more");
      lines.push_back(absl::StrCat(note.first_table, others, ": ", note.text));
    }
    return lines;
  }

 private:
  struct Note {
    std::string text;
    std::string first_table;
    int other_tables = 0;
  };

  std::vector<Note> notes_;
  absl::flat_hash_map<std::string, size_t> places_;
};

// Tells the user what the reader decided by itself.
inline void SayNotes(const v1::TableInfo& table) {
  for (const std::string& note : table.notes()) Say(absl::StrCat(table.name(), ": ", note));
}

}  // namespace faultgrid
