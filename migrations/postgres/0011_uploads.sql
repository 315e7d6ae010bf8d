-- A run that a device refereed has its upload's id for a slot, so that it is stored once.
CREATE UNIQUE INDEX uploaded_runs ON runs (slot) WHERE kind = 'offline';

-- Spent on a device that could not ask. It is kept apart from `coins`, which cannot go below zero,
-- so that uploads give the same balance in any order.
ALTER TABLE players ADD coins_spent_offline BIGINT NOT NULL DEFAULT 0;
