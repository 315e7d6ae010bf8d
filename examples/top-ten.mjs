// Prints today's top ten for a chat: PARLOR_KEY=… node top-ten.mjs https://games.example.org pour
const url = new URL(`/api/v1/leaderboards/${process.argv[3]}/today?limit=10`, process.argv[2]);
const answer = await fetch(url, { headers: { authorization: `Bearer ${process.env.PARLOR_KEY}` } });
const { board, total, rows = [], error } = await answer.json();
if (error) process.exitCode = 1;
console[error ? "error" : "log"](error?.message ?? `${process.argv[3]}, ${board}: ${total} ranked`);
for (const { rank, player, outcome } of rows) {
  const { race_time_ms: ms, score } = outcome.merit;
  console.log(`${rank}. ${player.name}  ${ms === null ? score : `${ms / 1000} s`}`);
}
