-- A room is one hash. Its fields end in their expiry, on this server's clock.
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local MOST_RECORDS = 4000
local CROWDED = { err = 'CROWDED room' }

-- The room's live fields, and those that have expired or are none of ours. Nothing if it has too many:
-- before Redis 7, an error keeps its code only if the script returns it.
local function fields(room)
  if redis.call('HLEN', room) > 2 * MOST_RECORDS then
    return nil
  end
  local live, dead = {}, {}
  for _, field in ipairs(redis.call('HKEYS', room)) do
    local expires = #field <= 90 and string.match(field, '^%l%.%x+%.%x+%.%x+%.%x+%.(%d+)$')
    table.insert(expires and tonumber(expires) > now and live or dead, field)
  end
  return live, dead
end
