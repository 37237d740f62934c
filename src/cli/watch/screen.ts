// Draws the board with Ink. It is built as a file of its own, so that no other command loads React.
import { constants } from "node:os";
import { Box, type Key, render, Text, type TextProps, useApp, useInput } from "ink";
import { createElement as element, type ReactElement } from "react";
import { escapeInvisible } from "../../../runtime/values/show.ts";
import { waitingApprovals } from "../../enforce/hook/approvals.ts";
import { LedgerFollower } from "../../enforce/ledger/follow.ts";
import { Board } from "./board.ts";

const POLL_MS = 200;
const SMALLEST = { columns: 40, rows: 10 };
const ENTER_SCREEN = "\x1b[?1049h";
const LEAVE_SCREEN = "\x1b[?1049l";
const CLEAR = "\x1b[H\x1b[J";
const KEYS = "q quit  Tab next waiting  a approve  r reject  ↑↓ choose  Space/b page  Esc back";
const COLOURS: Readonly<Record<string, string>> = { allow: "green", confirm: "yellow", deny: "red", waiting: "cyan" };

/** The rows of the list and of the details. The rest are the title, the rule, the status, the keys and the cursor's. */
function layout(): { list: number; details: number } {
  const { columns, rows } = process.stdout;
  const room = columns < SMALLEST.columns || rows < SMALLEST.rows ? 0 : rows - 5;
  return { list: Math.floor(room / 2), details: Math.ceil(room / 2) };
}

function line(text: string, style: TextProps = {}): ReactElement {
  return element(
    Text,
    { wrap: "truncate", ...style },
    escapeInvisible(text.slice(0, 2 * process.stdout.columns)) || " ",
  );
}

const pane = (height: number, lines: readonly ReactElement[]): ReactElement =>
  element(Box, { flexDirection: "column", height, flexShrink: 0 }, ...lines);

function listOf({ items, index }: Board, height: number): ReactElement[] {
  if (items.length === 0) return [line("Nothing has been recorded yet.", { dimColor: true })];
  const top = Math.max(0, index - height + 1);
  return items.slice(top, top + height).map(({ label, summary }, row) => {
    const isChosen = top + row === index;
    return line(`${isChosen ? "*" : " "} ${label.padEnd(8)} ${summary}`, { color: COLOURS[label], inverse: isChosen });
  });
}

/** Pasted text arrives in one piece, and so matches no key. */
function press(board: Board, input: string, key: Key): void {
  if (key.escape) board.choose(undefined);
  else if (key.ctrl || key.meta) return;
  else if (key.tab || key.return) board.chooseNextWaiting();
  else if (key.upArrow || input === "k") board.move(-1);
  else if (key.downArrow || input === "j") board.move(1);
  else if (key.pageDown || input === " ") board.scroll(1);
  else if (key.pageUp || input === "b") board.scroll(-1);
  else if (input === "a") board.answer("approved");
  else if (input === "r") board.answer("rejected");
}

function Screen({ board, path, refresh }: { board: Board; path: string; refresh(): void }): ReactElement {
  const { exit } = useApp();
  useInput((input, key) => {
    if (input === "q") return exit();
    press(board, input, key);
    refresh();
  });
  const { list, details } = layout();
  if (details === 0) return line("Enlarge the window.");
  return element(
    Box,
    { flexDirection: "column" },
    line(`shield watch: ${board.waiting} waiting  ${path}`, { bold: true }),
    pane(list, listOf(board, list)),
    line("─".repeat(process.stdout.columns), { dimColor: true }),
    pane(
      details,
      board.page.map((text) => line(text)),
    ),
    line(board.status, { bold: true }),
    line(KEYS, { dimColor: true }),
  );
}

/** Takes over the terminal until the person quits. */
export async function watch(path: string): Promise<void> {
  const { stdout } = process;
  const ledger = new LedgerFollower(path);
  const board = new Board();
  board.update(ledger.read(), waitingApprovals());
  board.resize(stdout.columns, layout().details);

  const screen = (): ReactElement => element(Screen, { board, path, refresh: () => app.rerender(screen()) });
  stdout.write(ENTER_SCREEN + CLEAR);
  // Ink erases the terminal's history when a window shrinks below its last frame, so it is not told the height.
  const app = render(screen(), { stdout: Object.create(stdout, { rows: { value: Infinity } }), patchConsole: false });
  const redraw = (): void => {
    board.resize(stdout.columns, layout().details);
    stdout.write(CLEAR);
    app.rerender(screen());
  };
  const poll = setInterval(() => {
    if (board.update(ledger.read(), waitingApprovals())) app.rerender(screen());
  }, POLL_MS);
  const failed = new Promise((_, reject) => process.once("uncaughtException", reject));
  const restore = (): void => {
    clearInterval(poll);
    app.unmount();
    stdout.off("resize", redraw).write(LEAVE_SCREEN);
  };
  stdout.on("resize", redraw);
  process.once("exit", restore);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const) {
    process.once(signal, () => process.exit(128 + constants.signals[signal]));
  }
  try {
    await Promise.race([app.waitUntilExit(), failed]);
  } finally {
    process.off("exit", restore);
    restore();
  }
}
