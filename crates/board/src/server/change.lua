-- Changes all the rooms in KEYS in one step. ARGV: the exclusive fields that the caller has judged
-- its own against, the fields to remove, then a field and its record for each addition. Answers 0,
-- having changed nothing, if it would add an exclusive claim beside one that the caller has not seen.
local seen, adds_exclusive, adding = {}, false, (#ARGV - 2) / 2
for field in string.gmatch(ARGV[1], '%S+') do
  seen[field] = true
end
for index = 3, #ARGV, 2 do
  adds_exclusive = adds_exclusive or string.sub(ARGV[index], 1, 2) == 'x.'
end

local gone = {}
for index, room in ipairs(KEYS) do
  local live, dead = fields(room)
  if not live then
    return CROWDED
  end
  for _, field in ipairs(live) do
    if adds_exclusive and string.sub(field, 1, 2) == 'x.' and not seen[field] then
      return 0
    end
  end
  if adding > 0 and #live + adding > MOST_RECORDS then
    return CROWDED
  end
  for field in string.gmatch(ARGV[2], '%S+') do
    table.insert(dead, field)
  end
  gone[index] = dead
end

-- Additions come first: a full server refuses a script only at its first write.
for index, room in ipairs(KEYS) do
  local life, added = 0, {}
  for at = 3, #ARGV, 2 do
    redis.call('HSET', room, ARGV[at], ARGV[at + 1])
    life = math.max(life, string.match(ARGV[at], '%d+$') - now)
    added[ARGV[at]] = true
  end
  if adding > 0 and life > redis.call('PTTL', room) then
    redis.call('PEXPIRE', room, string.format('%d', math.max(life, 1)))
  end
  for _, field in ipairs(gone[index]) do
    if not added[field] then
      redis.call('HDEL', room, field)
    end
  end
end
return 1
