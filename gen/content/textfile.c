#include "content/textfile.h"

const char *text_find_conflict(Slice text) {
    const char *end = text.data + text.size;
    for (const char *at = text.data; at < end && (at = memchr(at, '<', (size_t)(end - at))); at++)
        if ((at == text.data || at[-1] == '\n') && end - at >= 8 && memcmp(at, "<<<<<<< ", 8) == 0)
            return memmem(at, (size_t)(end - at), "\n>>>>>>> ", 9) ? at : NULL;
    return NULL;
}

bool check_no_conflict(Slice text, const char *path, Diags *diags) {
    const char *conflict = text_find_conflict(text);
    if (!conflict)
        return true;
    diag_error(diags, (Where){path, text_line_of(text, conflict), 1}, "a merge conflict starts here");
    diag_hint(diags, "keep one side, and remove the lines of marks");
    return false;
}

bool check_text(Slice text, const char *path, Diags *diags) {
    const char *bad = text_find_invalid(text);
    if (!bad)
        return check_no_conflict(text, path, diags);
    diag_error(diags, (Where){path, text_line_of(text, bad), 0},
               "this is not UTF-8 text: it has the byte 0x%02X", (unsigned char)*bad);
    diag_hint(diags, "save the file as UTF-8");
    return false;
}
