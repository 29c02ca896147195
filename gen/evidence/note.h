/* The note of a value or claim, which tells a reader what it read and where that was measured. */
#ifndef ASSAY_EVIDENCE_NOTE_H
#define ASSAY_EVIDENCE_NOTE_H

#include "evidence/evaluation.h"

#define NOT_MEASURED "not measured"

/* Fills in the outcome's `remark`, `readings` and `tables`. */
void note_readings(const Evaluation *run, Outcome *outcome);

/* The same in sentences: the cells that it read, their values, the machine and the date. */
const char *outcome_note(Arena *arena, const Outcome *outcome);

#endif
