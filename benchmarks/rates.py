"""Commands a second over HTTP, and in each game. It uses loopback only.

python benchmarks/rates.py [ROUNDS]
"""

import json
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from statistics import median
from time import perf_counter

from over_http import Client, environment_of, service

from croupier.application import Refusal
from croupier.application import commands as c
from croupier.application.simulation.banked_crowd import BankedCrowd
from croupier.application.simulation.bench import CALLERS, throwaway
from croupier.application.simulation.crowd import Crowd
from croupier.application.simulation.plans import PLANS
from croupier.infrastructure.settings import Settings

SECONDS = 5
#: One of the demo's tables for each game.
TABLES = ("T3", "T7", "T9")


def play_over_http(port, caller, seconds):
    """Whole coups, one command at a time. Returns the number of bets and deals."""
    client, end = Client(port, caller.token), perf_counter() + seconds
    coup = client.timed(f"tables/{caller.table}")[1]["coup"]
    moves, answer = caller.moves(coup, lambda: perf_counter() < end), None
    try:
        while True:
            command = moves.send(answer)
            fields = command.model_dump(mode="json", exclude_unset=True)
            answer = client.timed(f"commands/{command.name}", **fields)[1]
    except StopIteration as finished:
        return finished.value
    finally:
        client.connection.close()


def http_rate(port, callers, seconds):
    began = perf_counter()
    with ThreadPoolExecutor(len(callers)) as threads:
        commands = sum(threads.map(lambda one: play_over_http(port, one, seconds), callers))
    return round(commands / (perf_counter() - began))


class GameTable:
    """The demo's simulated crowd, at a table that keeps the time that its commands take."""

    def __init__(self, floor, plan):
        self.casino, self.manager, self.name = floor.casino, floor.manager, plan.table
        do, banked = self.manager.do, plan.game != "punto_banco"
        opener = None if banked else "25000"
        do(
            c.OpenTable(
                table=self.name, game=plan.game, preset=plan.preset, rules=plan.rules, opener=opener
            )
        )
        dealer = self.casino.sign_in(floor.hire("dealer"))
        do(c.Assign(table=self.name, post="dealer", staff=dealer.name))
        sessions = {}
        for _ in range(plan.seated):
            customer = floor.customer()
            do(c.Sit(table=self.name, customer=customer))
            token = do(c.IssueCustomerToken(customer=customer))["token"]
            sessions[customer] = self.casino.sign_in(token)
        chance = random.Random(1)
        self.crowd = Crowd(chance)
        if banked:
            self.crowd = BankedCrowd(chance, lambda customer: sessions[customer].look(self.name))

    def rates(self):
        """The crowd's own reading and thinking is not timed."""
        commands = coups = taken = 0
        while taken < SECONDS:
            for command in self.crowd.moves(self.casino.table(self.name)):
                began = perf_counter()
                with suppress(Refusal):
                    coups += self.manager.do(command).get("ended", {}).get("status") == "settled"
                taken += perf_counter() - began
                commands += 1
        return round(commands / taken), round(coups / taken)


def spread(runs):
    return {"median": median(runs), "least": min(runs), "most": max(runs)}


def main(rounds="3"):
    turns = range(int(rounds))
    with throwaway(Settings()) as floor:
        for plan in (plan for plan in PLANS if plan.table in TABLES):
            table = GameTable(floor, plan)
            commands, coups = zip(*(table.rates() for _ in turns), strict=True)
            figures = {"game": plan.game, "commands": spread(commands), "coups": spread(coups)}
            print(json.dumps(figures), flush=True)
        callers = [floor.table(f"H{number + 1}") for number in range(max(CALLERS))]
        floor.casino.context.follower.catch_up()
        with service(environment_of(floor.casino.context)) as port:
            http_rate(port, callers, 0)  # A first coup loads each table.
            for count in CALLERS:
                runs = [http_rate(port, callers[:count], SECONDS) for _ in turns]
                print(json.dumps({"http_callers": count, "commands": spread(runs)}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
