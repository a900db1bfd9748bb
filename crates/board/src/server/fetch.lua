-- ARGV: the most bytes in a record, then fields. One that is too large is answered as empty, and
-- one that has gone as nil.
local records = {}
for index = 2, #ARGV do
  local too_large = redis.call('HSTRLEN', KEYS[1], ARGV[index]) > tonumber(ARGV[1])
  records[index - 1] = too_large and '' or redis.call('HGET', KEYS[1], ARGV[index])
end
return records
