#pragma once

#include "engine/localization/diagnosis.h"
#include "engine/localization/spectrum.h"

// FLITSR (Callaghan and Fischer, ISSTA 2023) over Ochiai. It finds a basis: a few blocks that
// explain all failures between them. They head the ranking, and each is a fault.

namespace faultgrid {

Diagnosis LocateByFlitsr(const Spectrum& spectrum);

// Removes the basis and finds another, again and again. The faults are those of the first.
Diagnosis LocateByFlitsrRounds(const Spectrum& spectrum);

}  // namespace faultgrid
