"""server.test.ts runs this against a server of policy.shield."""

import asyncio
import dataclasses
import os
import socket
import time
import traceback
import unittest
from concurrent.futures import ThreadPoolExecutor

from shieldlang import Refused, Shield, ShieldError, ToolError

shield = Shield(os.environ["SHIELD_URL"])
till = shield.agent("till")


@till.tool
def pay(amount=60):
    return amount


@till.tool
def browse(page):
    return pages[page]()


@dataclasses.dataclass
class Page:
    card: int


def fail():
    raise OSError("no page for " + "4" * 16)


pages = {"short": lambda: Page(7), "long": lambda: Page(2**64), "fails": fail, "large": lambda: "x" * 2**21}


class ClientTest(unittest.TestCase):
    def test_any_request(self):
        self.assertIs(shield.call("limit.check", input={"amount": 1}, state={"max": 2}), True)
        for client, code in [(shield, "bad-request"), (Shield(os.environ["SHIELD_URL"], "wrong"), "unauthorized")]:
            with self.assertRaises(ShieldError) as raised:
                client.call("nothing")
            self.assertEqual(raised.exception.code, code)

    def test_defaults_are_judged_and_arguments_repaired(self):
        with till.session():
            self.assertEqual([pay(), pay("40")], [60, 40])
            self.assertRaises(Refused, pay, 1)
            self.assertRaises(TypeError, pay, 1, amount=0)
        self.assertRaisesRegex(RuntimeError, "inside `with till.session", pay)

    def test_a_named_session_outlasts_its_block(self):
        with till.session("kept"):
            pay()
        with till.session("kept"):
            self.assertRaises(Refused, pay)

    def test_a_method_and_a_context_are_passed_through(self):
        class Shop:
            @till.tool(name="pay", ignore=("self", "context"))
            def charge(self, context, amount):
                return [self, context, amount]

        shop = Shop()
        with till.session():
            self.assertEqual(shop.charge(os, 1), [shop, os, 1])

    def test_results_come_back_as_they_were_unless_the_policy_changes_them(self):
        with till.session():
            self.assertEqual(browse("short"), Page(7))
            self.assertNotRegex(browse("long")["card"], r"\d")
            self.assertRegex(browse("large"), "The tool ran, but")
            self.assertRaises(KeyError, browse, "missing")
            try:
                browse("fails")
            except ToolError:
                shown = traceback.format_exc()
            self.assertNotIn("4444", shown)

    def test_nothing_runs_without_a_server(self):
        with socket.socket() as unused:
            unused.bind(("127.0.0.1", 0))
            session = Shield(f"http://127.0.0.1:{unused.getsockname()[1]}").agent("till").session()
            self.assertRaisesRegex(ShieldError, "No answer", session.tool(lambda: self.fail(), name="mail"))

    def test_threads_and_tasks_take_turns_over_a_loaded_state(self):
        account = {"balance": 30}
        session = shield.agent("till", state=lambda *_: dict(account)).session()

        @session.tool
        def draw(amount):
            time.sleep(0.01)
            account["balance"] -= amount

        @session.tool(name="draw")
        async def draw_later(amount):
            await asyncio.sleep(0.01)
            account["balance"] -= amount

        async def race():
            await asyncio.gather(*(draw_later(10) for _ in range(5)), return_exceptions=True)

        with ThreadPoolExecutor(5) as pool:
            for _ in range(5):
                pool.submit(draw, 10)
            asyncio.run(race())
        self.assertEqual(account["balance"], 0)

        async def mix():
            running = asyncio.create_task(draw_later(0))
            await asyncio.sleep(0)
            self.assertRaisesRegex(RuntimeError, "call it in a thread", draw, 0)
            await running

        asyncio.run(mix())


unittest.main()
