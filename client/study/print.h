#pragma once

#include "client/cli/common_options.h"
#include "faultgrid/v1/study.pb.h"

namespace faultgrid {

// A person gets a table of methods and measures for each set and protocol; a program gets a row for
// each figure. The notes go to standard error.
void PrintStudy(const v1::StudyAnswer& answer, const AnswerOutput& output);

}  // namespace faultgrid
