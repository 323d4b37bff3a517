#include "formats/table/table_file.h"

#include "base/status_macros.h"
#include "formats/table/arff.h"
#include "formats/table/delimited.h"
#include "formats/text/input.h"

namespace faultgrid {

absl::StatusOr<RawTable> ReadRawTable(absl::string_view bytes, const std::string& file_name) {
  ASSIGN_OR_RETURN(const absl::string_view text, TextOf(bytes, file_name));
  ASSIGN_OR_RETURN(RawTable raw,
                   IsArff(text) ? ReadArff(text, file_name) : ReadDelimited(text, file_name));
  if (raw.rows() == 0) {
    return raw.HeaderError("the table has a header but no rows", "add a row for each module");
  }
  return raw;
}

}  // namespace faultgrid
