#pragma once

#include "base/status_macros.h"
