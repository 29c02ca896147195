-- Scales and ticks.
local axes, floor = {}, math.floor

function axes.finite(x)
  return x and x - x == 0
end

function axes.rounded(x)
  return floor(x * 10 + 0.5) / 10
end

local DECIMAL = {{1e12, "T"}, {1e9, "G"}, {1e6, "M"}, {1e4, "k", 1e3}}
local BINARY = {{2 ^ 30, "Gi"}, {2 ^ 20, "Mi"}, {2 ^ 10, "Ki"}}

-- Short enough for an axis on a phone: 2000000 is 2M, and among large numbers 4096 is 4Ki.
function axes.brief(x, largest)
  local size = math.abs(x)
  for _, step in ipairs(DECIMAL) do
    local unit = step[3] or step[1]
    if size >= step[1] and x % (unit / 10) == 0 then return ("%g%s"):format(x / unit, step[2]) end
  end
  for _, step in ipairs(BINARY) do
    if largest > 4096 and x ~= 0 and x % step[1] == 0 then return ("%g%s"):format(x / step[1], step[2]) end
  end
  return x % 1 == 0 and fmt(x) or ("%.3g"):format(x)
end

function axes.linear_ticks(from, to)
  if to == from then to = from + 1 end
  local step = 10 ^ floor(math.log((to - from) / 5, 10))
  for _, factor in ipairs({1, 2, 5, 10}) do
    if (to - from) / (step * factor) <= 6 then
      step = step * factor
      break
    end
  end
  local ticks = {}
  for i = floor(from / step), math.ceil(to / step) do ticks[#ticks + 1] = i * step end
  return ticks
end

function axes.log_ticks(from, to)
  local first, last = floor(math.log(from, 10)), math.ceil(math.log(to, 10))
  local stride, ticks = (last - first) // 8 + 1, {}
  for power = first, last + stride - 1, stride do
    for _, factor in ipairs(last - first <= 3 and {1, 3} or {1}) do
      local tick = factor * 10.0 ^ power
      if tick <= from then ticks = {} end
      if #ticks == 0 or ticks[#ticks] < to then ticks[#ticks + 1] = tick end
    end
  end
  return ticks
end

-- A function from a value to its place between 0 and 1.
function axes.scale(from, to, log)
  local warp = log and math.log or function(x) return x end
  local start, span = warp(from), warp(to) - warp(from)
  return function(x) return (warp(x) - start) / span end
end

-- Round numbers between `from` and `to`, for an axis whose ends are fixed.
function axes.ticks_within(from, to, log)
  local ticks = {}
  for _, tick in ipairs(log and to > 5 * from and axes.log_ticks(from, to) or axes.linear_ticks(from, to)) do
    if tick >= from and tick <= to then ticks[#ticks + 1] = tick end
  end
  return ticks
end

return axes
