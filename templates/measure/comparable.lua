-- What can stand side by side: the `grids` that are as fresh as the lead's, their `cells` by line and grid, and the
-- positions of a few `columns` whose numbers differ between them, the chart's and the times first. Gives nil if there
-- is nothing.
local measured = ...
local MOST_COLUMNS = 3

local lead = measured.grids[1]
local grids, lead_rows = {}, lead.rows

-- A sweep that reads `gpu.*` may take other values on another card.
local function has_same_lines(rows)
  if not measured.uses_gpu then return true end
  if #rows ~= #lead_rows then return false end
  for line = 1, #rows do
    local sweep, lead_sweep = rows[line].sweep, lead_rows[line].sweep
    for position = 1, #sweep do
      if sweep[position].text ~= lead_sweep[position].text then return false end
    end
  end
  return true
end

for number, grid in ipairs(measured.grids) do
  if grid.record and grid.state == lead.state and (number == 1 or has_same_lines(grid.rows)) then
    grids[#grids + 1] = grid
  end
end
if #grids < 2 then return nil end

local cells = {}
for i, grid in ipairs(grids) do
  for line, row in ipairs(grid.rows) do
    cells[line] = cells[line] or {}
    cells[line][i] = row.cells
  end
end

local function differs(position)
  for line = 1, #cells do
    local value = cells[line][1][position].value
    for i = 2, #grids do
      if cells[line][i][position].value ~= value then return true end
    end
  end
end

local columns, count = {}, math.max(1, MOST_COLUMNS + 1 - #grids)
local ranked = {{}, {}, {}} -- the chart's, the times, and the rest
for position in ipairs(measured.columns) do
  table.insert(ranked[position == measured.chart and 1 or cells[1][1][position].low and 2 or 3], position)
end
for _, positions in ipairs(ranked) do
  for _, position in ipairs(positions) do
    local column = #columns < count and measured.columns[position]
    if column and not column.sweep and column.name ~= "noise" and (cells[1][1][position].low or differs(position)) then
      columns[#columns + 1] = position
    end
  end
end
return #columns > 0 and {grids = grids, cells = cells, columns = columns} or nil
