-- Fills a migrated database that holds only the askers. `measure-history` sets the @NAMES@.
-- Every player has one run on the day's board, and 1 in 250 of the other runs is each asker's.
BEGIN;
WITH RECURSIVE numbers (n) AS (SELECT @ASKERS@ + 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < @PLAYERS@)
INSERT INTO players (id, league, name, watch_code, created_at)
SELECT n, 'people', 'Player ' || n, 'code' || n, 0 FROM numbers;

WITH RECURSIVE numbers (n) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n < @RUNS@)
INSERT INTO runs (id, player_id, game, mode, kind, slot, deal, rules_version, starts_at, is_public,
    epoch, owner, ended_at, result)
SELECT n, CASE WHEN n <= @PLAYERS@ THEN n WHEN n % 250 < @ASKERS@ THEN n % 250 + 1 ELSE n % @PLAYERS@ + 1 END,
    'pour', 'hard', 'free', 'hard', '@DEAL@', 1, n, FALSE, 1, 'node', n,
    '{"outcome":{"ending":"won","moves":40,"clock_ms":90000,"progress":1000,"merit":{"rank_key":1,'
    || '"score":null,"par":38,"race_time_ms":96000,"stars":3,"perfect":false,"assisted":false,"coins":0}},'
    || '"ended_at":' || n || ',"leaderboard":null,"is_best":false,"coins_paid":0,"review":null}'
FROM numbers;

-- The keys scatter the askers over the board.
INSERT INTO bests (player_id, league, game, board, rank_key, run_id)
SELECT player_id, 'people', 'pour', '@DAY@', id * 2654435761 % 4294967296, id FROM runs WHERE id <= @PLAYERS@;
COMMIT;
ANALYZE;
