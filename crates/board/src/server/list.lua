-- Answers with the time, and with the live fields of each room in KEYS. It writes nothing, so it
-- works on a server that is full.
local listings = {}
for index, room in ipairs(KEYS) do
  local live = fields(room)
  if not live then
    return CROWDED
  end
  listings[index] = table.concat(live, ' ')
end
return { now, listings }
