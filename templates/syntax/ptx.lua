local lpeg = ...
local P, S = lpeg.P, lpeg.S
local common = include("syntax/common.lua", lpeg)

local name = (common.word + "$") * (common.word + common.digit + "$") ^ 0
local special = "%" * (P("tid") + "ntid" + "ctaid" + "nctaid" + "laneid" + "warpid" + "smid" + "clock")
  * (common.digit + "." * S("xyz")) ^ 0

return {
  rules = {
    {"plain", S(" \t\n,;()[]{}+-") ^ 1},
    {"comment", common.c_comment},
    {"string", common.quoted('"')},
    {"builtin", special},
    {"plain", "%" * name},
    {"label", #P("$") * name + name * #(":" * -P(":"))},
    {"keyword", name * ((P(".") + "::") * (common.word + common.digit) ^ 1) ^ 1},
    {"word", name},
    {"directive", "." * common.word},
    {"variable", "@" * P("!") ^ -1 * P("%") ^ -1 * name},
    {"number", common.number},
  },
  words = {keyword = "bra ret exit call trap brkpt"},
}
