import { describe, expect, test } from "vitest";
import type { CommandPolicy } from "../../runtime/index.ts";
import { anchor, compile } from "../../src/index.ts";
import { HERE } from "./labelled.ts";
import { decides, extending, policyOf } from "./policies.ts";

describe("a program whose name has a space", () => {
  decides(policyOf(`deny "'my tool' wipe"`), { deny: ["'my tool' wipe"], allow: ["my wipe"] });
});

describe("a restricting prefix", () => {
  const policy = policyOf(`
    deny "git push --force", "terraform apply" because "Use the pipeline"
    deny "rm -rf /data", "kubectl delete -n prod", "npm install", "deploy live", "tool -force", "find /srv -delete"
    deny "git commit --no-verify", "mytool --env prod", "cat ~/secret"
    confirm "git push"
  `);
  decides(policy, {
    deny: [
      "git -C x push origin -f",
      "/usr/bin/git push -uf",
      "sudo env A=1 git push --forc",
      "bash -c 'terraform -chdir=x apply'",
      "rm --recursive -f /data",
      "kubectl --namespace=prod delete pod x",
      "npm i x",
      "deploy --region eu live",
      "tool a -force",
      "find /srv -name x -delete",
      "git commit -m x --no-verif",
      "mytool run --env=prod",
      "mytool --env prod",
      "rm -rf x /data",
      "rm -rf /data/",
      "cd && cat secret",
    ],
    confirm: [
      "git push",
      "git push --force-with-lease",
      "terraform $ACTION",
      "terraform ap*",
      'kubectl delete pod -n "$NS"',
    ],
    allow: [
      "terraform plan",
      "echo terraform apply",
      "terraform applyx",
      "rm -r /data",
      "kubectl delete pod -n dev",
      'terraform plan -var "$X"',
      "git commit -m --no-verify",
      "find /tmp -delete",
      "mytool --env dev",
      'wc -l "$f"',
    ],
  });

  test("gives its reason and the part of the line", () => {
    expect(policy.decide("ls && terraform apply").reasons).toEqual([
      {
        rule: 'deny "terraform apply"',
        message: "Use the pipeline",
        part: "terraform apply",
        start: 6,
        end: 21,
        decision: "deny",
      },
    ]);
  });
});

describe("an allow-list", () => {
  decides(
    policyOf(
      'default confirm allow "npm test", "ls", "sudo apt-get update", "timeout", "./gradlew build" rule cats { when cmd.program == "cat" allow }',
    ),
    {
      allow: [
        "npm test -- -x",
        "ls | ls",
        "ls 2>&1 >/dev/null",
        "sudo apt-get update",
        "timeout 5 ls",
        "./gradlew build",
        "cat a",
        "",
      ],
      confirm: [
        "npm testx",
        "./npm test",
        "./cat a",
        "A=1 npm test",
        "sudo ls",
        "ls; id",
        "ls $(id)",
        "ls > out",
        "PATH=.; ls",
        "timeout 5 id",
        "npm $X",
        "{ ls; } > out",
        "for PATH in .; do ls; done",
      ],
    },
  );
});

describe("an allow over the standard policy", () => {
  const policy = extending('allow "git reset --hard", "rm", "echo" disable drop_stash');
  decides(policy, {
    allow: ["git reset --hard HEAD~1", "rm -rf src", "git stash drop"],
    confirm: ["echo x > ~/.bashrc", "git reset --hard && git clean -f", "rm -rf $X", "rm .shield.toml"],
    deny: ["rm -rf /"],
  });
  decides(policy, { confirm: ["sudo git reset --hard", "ssh host git reset --hard"] }, { mode: "loose" });
});

describe("scores", () => {
  const policy = policyOf(
    `mode strict ${[10, 20, 40, 70].map((score) => `rule r${score} { when "${score}" in cmd.args risk ${score} c${score} "x" }`).join(" ")}`,
  );

  test.each([
    ["x", 0, "none", "allow allow allow"],
    ["x 20", 20, "low", "allow allow allow"],
    ["x 10 20", 30, "medium", "confirm confirm allow"],
    ["x 10 70", 80, "high", "deny confirm confirm"],
    ["x 40 70", 100, "critical", "deny deny deny"],
    ["x 40; x 70", 70, "high", "deny confirm confirm"],
  ])("%s scores %d", (line, score, level, decisions) => {
    expect(policy.decide(line)).toMatchObject({ score, level, mode: "strict" });
    const modes = ["strict", "balanced", "loose"] as const;
    expect(modes.map((mode) => policy.decide(line, { mode }).decision).join(" ")).toBe(decisions);
  });

  test("a decision is plain data", () => {
    const decision = policy.decide("x 10 40");
    expect(decision.categories).toEqual(["c40", "c10"]);
    expect(JSON.parse(JSON.stringify(decision))).toEqual(decision);
  });
});

describe("what cannot be known asks, even in loose mode", () => {
  const policy = policyOf(
    'rule prod { when cmd.program == "kubectl" and "prod" in cmd.option("-n", "--namespace") risk 30 infrastructure "x" }',
  );
  decides(
    policy,
    {
      confirm: ['echo "a', "$CMD", 'eval "$X"', 'kubectl get pods -n "$NS"'],
      allow: ['ls "$X"', "kubectl get pods -n prod"],
    },
    { mode: "loose" },
  );
  decides(policy, { confirm: ["ls"] }, { mode: "loose", source: "ai" });
  decides(policy, { confirm: ["ls"] }, { mode: "loose", source: "AI" });
});

describe("rules", () => {
  test("read state, and ask when they cannot be evaluated", () => {
    const policy = policyOf(
      'let frozen = state.frozen rule freeze { for arg in cmd.args when frozen and arg == "push" deny "Frozen: {arg}" }',
    );
    expect(policy.decide("git push", { state: { frozen: true } }).reasons[0]?.message).toBe("Frozen: push");
    expect(policy.decide("git push", { state: anchor({ frozen: false }) }).decision).toBe("allow");
    expect(policy.decide("git push").reasons).toMatchObject([{ rule: "freeze", decision: "confirm" }]);
  });

  test("call the host's functions", () => {
    const policy = policyOf(
      'rule banned { when is_banned(cmd.program) deny "No" }',
      "extern fn is_banned(name: string): bool",
    );
    expect(policy.with({ externs: { is_banned: (name: string) => name === "x" } }).decide("y; x").decision).toBe(
      "deny",
    );
  });

  test("on the whole line report once", () => {
    const policy = policyOf('rule pattern { when cmd.line.contains("|") risk 30 configured "x" }');
    expect(policy.decide("a | b | c")).toMatchObject({ score: 30, reasons: [{ part: "a | b | c" }] });
  });

  decides(policyOf('rule text { when cmd.begins("mkfs", "git pu") deny "No" }'), {
    deny: ["/sbin/mkfs.ext4 $DEV"],
    confirm: ["git $X"],
    allow: ["git add $X"],
  });

  decides(policyOf('rule production { when "prod" in cmd.option("-n") deny "No" }'), {
    deny: ["tool -n prod", "tool -nprod", "tool -n=prod"],
    confirm: ["tool -n$NS"],
    allow: ["tool -ndev prod", "tool -xprod", "git -nprod"],
  });

  decides(policyOf('rule profile { when (cmd.env.PROFILE ?? "") == "prod" and cmd.program == "aws" deny "No" }'), {
    deny: ["export PROFILE=prod; aws", "PROFILE=prod; export PROFILE; aws", "declare -x PROFILE=prod && aws"],
    confirm: ["export PROFILE=$P; aws", "export PROFILE=prod; bash -c aws", "export $PAIR; aws"],
    allow: [
      "PROFILE=prod; ls",
      "aws; export PROFILE=prod",
      "export PROFILE=prod; PROFILE=dev aws",
      "export PATH=$PATH:bin; OTHER=$X aws",
    ],
  });

  test.each([
    ["cmd.text", "A=1 /bin/'echo'  a b > c", "echo a b"],
    ["cmd.path", "./x.sh", "./x.sh"],
    ["cmd.operands", "git -C x log -- -a", '["log","-a"]'],
    ["cmd.env", "A=1 env B=2 x", '{"A":"1","B":"2"}'],
    ["cmd.wrappers", "sudo bash -c 'x'", '["sudo","bash"]'],
    ["cmd.feeders", "a | b | x", '["a","b"]'],
    ["cmd.input", "x <<< hi", "hi\\n"],
    ["cmd.cwd", "cd ~/a && x", "/home/dev/a"],
    ["cmd.reads", "cat ../a < /b", '["/b","/home/dev/a"]'],
    ["cmd.writes", "cp a /b/ 2> /c", '["/c","/b/a"]'],
    ["cmd.deletes", "cd /a && rm b", '["/a/b"]'],
    ["cmd.alters", "chmod +x /a", '["/a"]'],
    ["cmd.sends", "curl -T /a x", '["/a"]'],
    ["cmd.executes", "sh /a", '["/a"]'],
    ["cmd.remote", "ssh h x", "true"],
  ])("see %s", (field, line, expected) => {
    const { reasons } = policyOf(`rule show { deny "{${field}}" }`).decide(line, HERE);
    expect(reasons.at(-1)?.message.replaceAll(/(?<=[,:]) /g, "")).toBe(expected);
  });
});

describe("path patterns", () => {
  const policy = policyOf('rule keep { for path in cmd.deleting("./db/migrations/**", "!**/*.bak") deny "No" }');
  const expected = {
    deny: ["rm db/migrations/1.sql", "rm -r db", "rm -r d*", "cd db && mv migrations old", "rm db/migrations/*"],
    confirm: ["rm db/$X"],
    allow: ["rm db/schema.sql", "rm db/migrations/*.bak", "rm -r src"],
  };
  decides(policy, expected);
  decides(policy, expected, { cwd: HERE.home });
});

describe("a pattern works as it was meant", () => {
  decides(
    policyOf(`
      rule choice { for path in cmd.deleting("/etc/passwd|/etc/shadow|~/.ssh/**", "!~/.ssh/a|~/.ssh/b") deny "No" }
      rule folder { for path in cmd.writing("./secrets/") deny "No" }
      rule outside { for path in cmd.altering("/**", "!/home/dev/share/**") deny "No" }
      rule letters { when cmd.is("wipe -rf") deny "No" }
    `),
    {
      deny: ["rm /etc/shadow", "rm /etc/passwd", "rm ~/.ssh/c", "touch secrets/a/b", "wipe -fr", "wipe -r a -f"],
      allow: ["rm /etc/motd", "rm ~/.ssh/b", "touch secrets2", "chmod +x ~/share/a", "wipe -r"],
    },
  );
});

describe("a user's own programs", () => {
  const policy = compile<{ team: CommandPolicy }>(`
    import { standard } from "shieldlang/rulesets/commands.shield"
    program asroot { takes "-u"  runs cmd.operands }
    commands team extends standard {
      program wipe { takes "--log"  flag "-n", "--pretend"  deletes cmd.operands when not cmd.flag("-n") }
      program broken { reads cmd.operands[3] }
    }
  `).team;
  decides(policy, {
    deny: ["asroot -u me wipe /"],
    confirm: ["broken a"],
    allow: ["wipe --pretend /", "wipe --log / dist"],
  });
});

describe("an argv", () => {
  const policy = extending("");

  test("is taken as it is", () => {
    expect(policy.decide(["echo", "a; rm -rf /", "$(rm -rf /)"]).decision).toBe("allow");
    expect(policy.decide(["sh", "-c", "ls; rm -rf /"]).reasons[0]).toMatchObject({
      decision: "deny",
      part: "rm -rf /",
    });
  });

  test("and the mode are checked", () => {
    expect(() => policy.decide([1] as never)).toThrow("a list of strings");
    expect(() => policy.decide("ls", { mode: "lax" as never })).toThrow("strict, balanced or loose");
  });
});
