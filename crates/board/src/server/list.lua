-- Answers with the time, and with the live fields of each room in KEYS. It writes nothing, so it
-- works on a server that is full.
local listings = {}
for index, room in ipairs(KEYS) do
  listings[index] = table.concat((fields(room)), ' ')
end
return { now, listings }
