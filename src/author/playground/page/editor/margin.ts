// Shows a status beside the line of each rule or test.
import { RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter } from "@codemirror/view";
import { type RuleView, STATUSES } from "../../engine/outcome.ts";
import { STATUS_WORDS } from "../results/parts.tsx";

class Sign extends GutterMarker {
  readonly rule: RuleView;

  constructor(rule: RuleView) {
    super();
    this.rule = rule;
  }

  override toDOM(): Node {
    const { name, status, messages } = this.rule;
    const title = `${name}: ${messages.join("\n") || STATUS_WORDS[status]}`;
    return Object.assign(document.createElement("span"), { className: `sign ${status}`, title });
  }
}

export const showInMargin = StateEffect.define<readonly RuleView[]>();

const signs = StateField.define<RangeSet<Sign>>({
  create: () => RangeSet.empty,
  update(shown, { effects, changes, newDoc }) {
    const rules = effects.findLast((effect) => effect.is(showInMargin))?.value as readonly RuleView[] | undefined;
    if (!rules) return shown.map(changes);
    const gravestLast = rules.toSorted((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status));
    const byLine = new Map<number, RuleView>();
    for (const rule of gravestLast) {
      if (rule.at !== undefined && rule.at <= newDoc.length) byLine.set(newDoc.lineAt(rule.at).from, rule);
    }
    return RangeSet.of(
      Array.from(byLine, ([from, rule]) => new Sign(rule).range(from)),
      true,
    );
  },
});

const tintedLines = EditorView.decorations.compute([signs], (state) => {
  const tints = [];
  for (const cursor = state.field(signs).iter(); cursor.value; cursor.next()) {
    tints.push(Decoration.line({ class: `tint ${cursor.value.rule.status}` }).range(cursor.from));
  }
  return Decoration.set(tints);
});

export const margin = [signs, tintedLines, gutter({ class: "margin", markers: (view) => view.state.field(signs) })];
