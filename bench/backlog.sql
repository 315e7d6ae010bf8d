-- 100,000 results of one daily, each on its day's two leaderboards and in the outbox.
INSERT INTO players (id, league, name, watch_code, created_at)
SELECT n, 'bots', 'Bot ' || n, 'code ' || n, 0 FROM generate_series(1, 100000) AS n;

INSERT INTO runs (id, player_id, game, mode, kind, day, slot, deal, rules_version, starts_at,
    board, is_public, epoch, owner, ended_at)
SELECT id, id, 'pour', 'daily', 'daily', '2030-03-01', '#race', '', 1, 0, '2030-03-01', TRUE, 1, '', 1
FROM players;

INSERT INTO bests (player_id, league, game, board, rank_key, run_id)
SELECT id, 'bots', 'pour', board, id * 7919 % 1000003, id
FROM players, unnest(ARRAY['2030-03-01', 'moves-2030-03-01']) AS board;

INSERT INTO outbox (player_id, league, game, board)
SELECT player_id, league, game, board FROM bests ORDER BY player_id;
