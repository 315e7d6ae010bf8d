// Prints today's top ten for a chat: PARLOR_KEY=… node top-ten.mjs https://games.example.org pour
const url = `${process.argv[2]}/api/v1/leaderboards/${process.argv[3]}/today?limit=10`;
const answer = await fetch(url, { headers: { authorization: `Bearer ${process.env.PARLOR_KEY}` } });
const { board, rows, error } = await answer.json();
if (error) throw new Error(error.message);
console.log(`${process.argv[3]}, ${board}`);
for (const { rank, player, outcome } of rows) {
  const { race_time_ms: ms, score } = outcome.merit;
  console.log(`${rank}. ${player.name}  ${ms === null ? score : `${ms / 1000} s`}`);
}
