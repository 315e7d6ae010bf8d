-- When the request that opened the run last had reached its node.
ALTER TABLE runs ADD asked_at BIGINT NOT NULL DEFAULT 0;
