"""A client for `shield serve`. One file, for Python 3.9 or later, that needs only the standard library.

    support = Shield("http://127.0.0.1:8470").agent("support", state=load_desk, approve=ask_a_person)

    @support.tool
    def refund(order_id, amount): ...

    with support.session(conversation_id) as session:
        session.user("Refund order A-1")
        refund("A-1", 25)  # raises Refused unless the policy allows it
"""

import asyncio
import contextlib
import contextvars
import dataclasses
import functools
import http.client
import inspect
import json
import math
import os
import select
import threading
import urllib.parse
import uuid
import weakref

__all__ = ["Agent", "Refused", "Session", "Shield", "ShieldError", "ToolError"]


class ShieldError(Exception):
    """The server gave no answer. `code` is the protocol's, or `unreachable`. Treat it as a refusal."""

    def __init__(self, code, message):
        super().__init__(message)
        self.code = code


class Refused(Exception):
    """The tool did not run. The message is for the model."""

    def __init__(self, verdict):
        super().__init__(verdict["feedback"])
        self.verdict = verdict


class ToolError(Exception):
    """Stands for a tool's exception whose message the policy has redacted."""


class Shield:
    """A running server. It may be shared between threads. The token is SHIELD_TOKEN by default."""

    def __init__(self, url="http://127.0.0.1:8470", token=None, timeout=30):
        token = token or os.environ.get("SHIELD_TOKEN")
        address = urllib.parse.urlsplit(url)
        kind = {"http": http.client.HTTPConnection, "https": http.client.HTTPSConnection}.get(address.scheme)
        if not kind:
            raise ValueError("The URL must start with http:// or https://")
        if not token:
            raise ValueError("Give the server's token, or set SHIELD_TOKEN")
        self._connect = functools.partial(kind, address.netloc, timeout=timeout)
        self._path = address.path.rstrip("/") + "/v1/call"
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self._idle = []
        self._process = os.getpid()

    def call(self, call, **fields):
        """Makes any request of the protocol, and gives its result."""
        body = json.dumps({"call": call, **fields}, allow_nan=False).encode()
        connection = self._connection()
        try:
            connection.request("POST", self._path, body, self._headers)
            reply = json.loads(connection.getresponse().read())
        except (OSError, ValueError, http.client.HTTPException) as error:
            # It is not sent again, since the step may already count.
            connection.close()
            raise ShieldError("unreachable", f"No answer from shield serve: {error}") from error
        self._idle.append(connection)
        if "error" in reply:
            raise ShieldError(reply["error"]["code"], reply["error"]["message"])
        return reply["result"]

    def agent(self, name, state=None, approve=None):
        """`state` is a value, or a function of (tool, arguments). `approve(verdict)` gives True for a person's yes."""
        return Agent(self, name, state, approve)

    def close(self):
        while self._idle:
            self._idle.pop().close()

    def _connection(self):
        # A forked worker that shared a socket could read the verdict on another's call.
        if self._process != os.getpid():
            self._process, self._idle = os.getpid(), []
        try:
            connection = self._idle.pop()
        except IndexError:
            return self._connect()
        if connection.sock and _is_readable(connection.sock):
            connection.close()  # The server has closed it. The next request opens it again.
        return connection


class Agent:
    def __init__(self, shield, name, state, approve):
        self.shield, self.name, self.state, self.approve = shield, name, state, approve
        self._current = contextvars.ContextVar("session")
        self._turns = weakref.WeakValueDictionary()
        self._turns_lock = threading.Lock()

    def session(self, id=None):
        """One conversation. Without an id it is a new one, which ends with its `with` block."""
        return Session(self, id)

    def tool(self, function=None, *, name=None, ignore=("self", "cls")):
        """Guards a function, plain or async, in the session whose `with` block it is called in.

        Its parameters are the tool's arguments, but for those in `ignore`.
        """
        return _guard(function, name, ignore, self._session_in_use)

    def _session_in_use(self):
        session = self._current.get(None)
        if session is None:
            raise RuntimeError(f"Call this tool inside `with {self.name}.session(...)`")
        return session


class Session:
    def __init__(self, agent, id):
        self.agent = agent
        self.id = uuid.uuid4().hex if id is None else id
        self._is_anonymous = id is None
        with agent._turns_lock:
            self._turn = agent._turns.setdefault(self.id, _Turn())
        self._entries = []

    def __enter__(self):
        self._entries.append(self.agent._current.set(self))
        return self

    def __exit__(self, *_):
        self.agent._current.reset(self._entries.pop())
        if self._is_anonymous and not self._entries:
            with contextlib.suppress(ShieldError):
                self.end()

    def user(self, text):
        self._step("user", input=text)

    def admit(self, tool, arguments, **fields):
        """The verdict. Give `state` or `anchor` if the tool's rules read it."""
        return self._step("admit", tool=tool, input=arguments, **fields)

    def approve(self, id, **fields):
        return self._step("approve", id=id, **fields)

    def refuse(self, id):
        self._step("refuse", id=id)

    def settle(self, id, **ending):
        """Give `result` or `error`. The answer has what the model may see."""
        return self._step("settle", id=id, **{key: _plain(value) for key, value in ending.items()})

    def end(self):
        self.agent.shield.call("end", session=self.id)

    def tool(self, function=None, *, name=None, ignore=("self", "cls")):
        """As `Agent.tool`, but always in this session."""
        return _guard(function, name, ignore, lambda: self)

    def _step(self, step, **fields):
        return self.agent.shield.call(f"{self.agent.name}.{step}", session=self.id, **fields)

    async def _run(self, driver, tool, arguments, execute):
        """One call, from its judging to its result."""
        judge = functools.partial(self.admit, tool, arguments)
        while True:
            # A state that is loaded for each call must show the effect of the call before.
            async with self._turn.taken(driver, callable(self.agent.state)):
                state = self.agent.state
                if callable(state):
                    state = await driver.host(state, tool, arguments)
                verdict = await driver.request(judge, **({} if state is None else {"state": state}))
                if verdict["valid"]:
                    return await self._execute(driver, verdict, execute)
            if verdict["decision"] != "confirm":
                raise Refused(verdict)
            if not self.agent.approve or await driver.host(self.agent.approve, verdict) is not True:
                await driver.request(self.refuse, verdict["id"])
                raise Refused(verdict)
            judge, arguments = functools.partial(self.approve, verdict["id"]), verdict["value"]

    async def _execute(self, driver, verdict, execute):
        try:
            result = await driver.host(execute, verdict["value"])
        except Exception as error:
            message = str(error)
            shown = await driver.request(self._shown, verdict["id"], error=message)
            if shown == message:
                raise
        else:
            sent = _plain(result)
            shown = await driver.request(self._shown, verdict["id"], result=sent)
            return result if shown == sent else shown
        # Out here, the original is not in its traceback.
        raise ToolError(shown)

    def _shown(self, id, **ending):
        try:
            settlement = self.settle(id, **ending)
        except ShieldError as error:
            # Nothing unchecked may reach the model, but it must not be led to think that the tool did not run.
            return f"The tool ran, but what it gave was withheld, because it could not be checked ({error.code})"
        return settlement.get("error", settlement.get("result"))


class _Turn:
    """A lock that both threads and tasks can wait for."""

    def __init__(self):
        self._lock = threading.Lock()
        self._thread = None
        self._is_mine = contextvars.ContextVar("turn", default=False)

    @contextlib.asynccontextmanager
    async def taken(self, driver, is_needed):
        if not is_needed:
            yield
            return
        if self._is_mine.get():
            raise RuntimeError("One tool cannot call another: they take turns in a session")
        if isinstance(driver, _Blocking) and self._thread == threading.get_ident():
            raise RuntimeError("A plain tool cannot wait on the event loop for an async one: call it in a thread")
        await driver.acquire(self._lock)
        self._thread = threading.get_ident()
        mine = self._is_mine.set(True)
        try:
            yield
        finally:
            self._is_mine.reset(mine)
            self._thread = None
            self._lock.release()


class _Blocking:
    """Drives a call for a plain function. Nothing here ever suspends."""

    async def request(self, function, *args, **fields):
        return function(*args, **fields)

    host = request

    async def acquire(self, lock):
        lock.acquire()


class _Awaiting:
    """Drives a call for an async function, without holding up its event loop."""

    async def request(self, function, *args, **fields):
        return await asyncio.to_thread(function, *args, **fields)

    async def host(self, function, *args):
        value = function(*args)
        return await value if inspect.isawaitable(value) else value

    async def acquire(self, lock):
        while not lock.acquire(blocking=False):
            await asyncio.sleep(0.002)


def _guard(function, name, ignore, session_in_use):
    if function is None:
        return lambda function: _guard(function, name, ignore, session_in_use)
    signature = inspect.signature(function)
    parameters = signature.parameters.values()
    if any(it.kind in (it.POSITIONAL_ONLY, it.VAR_POSITIONAL) for it in parameters):
        raise TypeError(f"Each parameter of {function.__name__} needs a name, for rules to read it by")
    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        raise TypeError(f"{function.__name__} must return its result whole, so that it can be checked")
    positional = [it.name for it in parameters if it.kind == it.POSITIONAL_OR_KEYWORD]
    # The policy judges what the function will really get.
    defaults = {it.name: it.default for it in parameters if it.default is not it.empty and it.default is not None}

    def run(driver, args, kwargs):
        signature.bind_partial(*args, **{key: kwargs[key] for key in kwargs if key in positional})
        arguments = {**defaults, **dict(zip(positional, args)), **kwargs}
        ignored = {key: arguments.pop(key) for key in ignore if key in arguments}

        def execute(judged):
            return function(**judged, **ignored)

        return session_in_use()._run(driver, name or function.__name__, arguments, execute)

    @functools.wraps(function)
    async def awaiting(*args, **kwargs):
        return await run(_Awaiting(), args, kwargs)

    @functools.wraps(function)
    def blocking(*args, **kwargs):
        try:
            run(_Blocking(), args, kwargs).send(None)
        except StopIteration as done:
            return done.value

    return awaiting if inspect.iscoroutinefunction(function) else blocking


def _plain(value):
    """A result as JSON. What JSON cannot hold exactly becomes text, so that it is still redacted."""
    if hasattr(value, "model_dump"):
        return _plain(value.model_dump())
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return _plain(dataclasses.asdict(value))
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_plain(item) for item in value]
    is_exact = isinstance(value, int) and abs(value) <= 2**53 or isinstance(value, float) and math.isfinite(value)
    return value if is_exact or value is None or isinstance(value, str) else str(value)


def _is_readable(sock):
    if not hasattr(select, "poll"):
        return bool(select.select([sock], [], [], 0)[0])
    poll = select.poll()
    poll.register(sock, select.POLLIN)
    return bool(poll.poll(0))
