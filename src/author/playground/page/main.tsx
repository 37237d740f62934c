import { type JSX, render } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../../../../runtime/fault.ts";
import { type Example, type Sketch, sketchOf } from "../sketch.ts";
import { useWindowEvent } from "./hooks.ts";
import { keep, leave, linkTo, sketchBeforeReload, sketchHere } from "./link.ts";
import { visible } from "./results/parts.tsx";
import { Workbench } from "./workbench.tsx";

interface Opened {
  readonly sketch: Sketch;
  /** Each opening gets fresh editors, with no undo history. */
  readonly opening: number;
  /** The page's first example needs no fragment, so a reload reads a served file again. */
  readonly isKept: boolean;
}

const THEME_KEY = "shieldlang-theme";

function setTheme(theme: string | null): void {
  document.documentElement.style.colorScheme = theme ?? "";
}

function toggleTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (document.documentElement.style.colorScheme || system) === "dark" ? "light" : "dark";
  setTheme(next === system ? null : next);
  localStorage.setItem(THEME_KEY, document.documentElement.style.colorScheme);
}

function Menu(props: { examples: readonly Example[]; sketch: Sketch; onChoose: (sketch: Sketch) => void }) {
  const { examples, sketch, onChoose } = props;
  const isShown = ({ sketch: { path, policy } }: Example): boolean => path === sketch.path && policy === sketch.policy;
  return (
    <select
      aria-label="Examples"
      value={examples.findIndex(isShown)}
      onChange={(event) => onChoose((examples[Number(event.currentTarget.value)] as Example).sketch)}
    >
      <option value={-1} disabled>
        Examples
      </option>
      {[...new Set(examples.map(({ group }) => group))].map((label) => (
        <optgroup label={label}>
          {examples.map(({ group, title }, index) => group === label && <option value={index}>{title}</option>)}
        </optgroup>
      ))}
    </select>
  );
}

function App(props: { examples: readonly Example[]; restored: Sketch | undefined; notice: string }): JSX.Element {
  const { examples, restored } = props;
  const first = examples[0]?.sketch ?? sketchOf({ policy: "" });
  const [{ sketch, opening, isKept }, setOpened] = useState<Opened>({
    sketch: restored ?? first,
    opening: 0,
    isKept: restored !== undefined,
  });
  const [notice, setNotice] = useState(props.notice);
  const [copied, setCopied] = useState<Sketch>();
  useLayoutEffect(() => keep(isKept ? sketch : undefined), [sketch, isKept]);

  function show(next: Sketch | undefined): void {
    setOpened((last) => ({ sketch: next ?? first, opening: last.opening + 1, isKept: next !== undefined }));
  }

  function open(next: Sketch): void {
    leave();
    setNotice("");
    show(next);
  }

  useWindowEvent("popstate", () => {
    keep(undefined);
    sketchHere().then(show, (error) => {
      setNotice(messageOf(error));
      show(undefined);
    });
  });

  async function copyLink(): Promise<void> {
    const link = await linkTo(sketch);
    if (!link) return setNotice("This is too long for a link. Shorten the input, and try again.");
    try {
      await navigator.clipboard.writeText(link);
      setCopied(sketch);
    } catch {
      history.replaceState(sketch, "", link);
      setNotice("The browser refused the clipboard. Copy the link from the address bar.");
    }
  }

  return (
    <>
      <header class="top">
        <h1>
          <img src="icon.svg" alt="" width="22" height="22" />
          <span>
            shieldlang <small>playground</small>
          </span>
        </h1>
        <Menu examples={examples} sketch={sketch} onChoose={open} />
        <span class="gap" />
        <button type="button" class="button theme" aria-label="Switch between light and dark" onClick={toggleTheme} />
        <button type="button" class="button primary" aria-live="polite" onClick={copyLink}>
          {copied === sketch ? "Copied" : "Copy link"}
        </button>
      </header>
      {notice && (
        <p class="notice" role="alert">
          {visible(notice)}
          <button type="button" class="button" onClick={() => setNotice("")}>
            Dismiss
          </button>
        </p>
      )}
      <Workbench
        key={opening}
        sketch={sketch}
        onEdit={(changes) => setOpened((last) => ({ ...last, sketch: { ...last.sketch, ...changes }, isKept: true }))}
        onPolicyFile={(path, policy) => open(sketchOf({ path, policy }))}
        onProblem={setNotice}
      />
    </>
  );
}

async function fetchExamples(): Promise<Example[]> {
  const response = await fetch("examples.json");
  if (!response.ok) throw new Error(response.status === 500 ? await response.text() : "The examples are missing.");
  return response.json();
}

async function start(): Promise<void> {
  let notice = "";
  const report = (error: unknown): undefined => {
    notice = messageOf(error);
  };
  const [examples = [], restored] = await Promise.all([
    fetchExamples().catch(report),
    sketchBeforeReload() ?? sketchHere().catch(report),
  ]);
  render(<App examples={examples} restored={restored} notice={notice} />, document.body);
}

void start();
// Last, since a browser may refuse a page its storage.
setTheme(localStorage.getItem(THEME_KEY));
