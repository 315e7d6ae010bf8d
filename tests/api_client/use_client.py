"""Reads a server through the client that is generated from its OpenAPI document."""

import datetime
import sys

from parlor_client import AuthenticatedClient, Client, models
from parlor_client.api.default import (
    get_admin_players,
    get_admin_players_details,
    get_admin_runs_by_run,
    get_archive,
    get_clubs_by_club,
    get_clubs_results_csv,
    get_dailies,
    get_leaderboards_by_board,
    post_admin_keys,
    post_clubs,
    post_clubs_keys,
    post_guests,
)

url, operator_token = sys.argv[1:]
operator = AuthenticatedClient(url, operator_token)

players = get_admin_players.sync(client=operator, limit=1)
assert isinstance(players, list)
runs = get_admin_players_details.sync(players[0].player.id, client=operator)
assert isinstance(runs, list)
assert runs[0].ranking == "ranked"
case = get_admin_runs_by_run.sync(runs[0].run.id, client=operator)
assert isinstance(case, models.RunCase)
assert isinstance(case.replay, models.Replay)

key = post_admin_keys.sync(client=operator, body=models.NewReadKey(note="A bot"))
assert isinstance(key, models.ReadKey)
assert isinstance(key.token, str)
reader = AuthenticatedClient(url, key.token)
board = get_leaderboards_by_board.sync(
    game="stack", board=runs[0].run.mode, client=reader, limit=10
)
assert isinstance(board, models.Leaderboard)
assert [row.run for row in board.rows] == [runs[0].run.id]
refusal = get_dailies.sync(client=reader)
assert isinstance(refusal, models.ErrorBody)

guest = post_guests.sync(client=Client(url))
assert isinstance(guest, models.Guest)
player = AuthenticatedClient(url, guest.token)
dailies = get_dailies.sync(client=player)
assert isinstance(dailies, models.Dailies)
assert isinstance(dailies.day, datetime.date)
assert isinstance(get_archive.sync(client=player, before=dailies.day), models.Archive)

club = post_clubs.sync(client=player, body=models.NewClub(name="7B"))
assert isinstance(club, models.ClubSummary)
key = post_clubs_keys.sync(club.id, client=player, body=models.NewReadKey())
assert isinstance(key, models.ReadKey)
assert isinstance(key.token, str)
reader = AuthenticatedClient(url, key.token)
page = get_clubs_by_club.sync(club.id, client=reader)
assert isinstance(page, models.ClubPage)
assert [member.player.id for member in page.members] == [guest.me.id]
sheet = get_clubs_results_csv.sync(club.id, client=reader, day=page.day)
assert isinstance(sheet, str)
assert "day,game,place" in sheet
print("The generated client reads runs, leaderboards, dailies and a club.")
