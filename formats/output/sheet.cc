#include "formats/output/sheet.h"
