import { answer, CHANGE, example, NEW_SOURCE, OLD_SOURCE, TERMS, WITHHELD, WRONG_SOURCE } from "../../tests/authoring/fixture.mjs";
import { expect, expectUsable, test } from "./fixture.js";

async function describeFatalLines(bench, ui) {
  await bench.open("routines/errors/expand");
  await expect(ui.box("Text of file 1")).toHaveValue("ERROR a\nINFO b\n");
  await ui.box("Text of file 1").fill("FATAL a\nERROR b\n");
  await ui.box("errors").fill("2");
  await ui.box("Describe the change").fill(CHANGE);
}

test("an update is staged, reviewed, used, undone and redone", async ({ bench, ui, page }) => {
  const held = new Promise((resolve) => bench.script.push(() => new Promise(resolve)));
  await describeFatalLines(bench, ui);
  await expect(ui.card("Describe the change")).toContainText(/(\d+) of \1 requests left/);
  await ui.button("Propose update").click();
  const release = await held;
  await expect(ui.button("Cancel")).toBeVisible();
  await expectUsable(page);
  release(answer(NEW_SOURCE));

  await expect(ui.card("Examples")).toContainText("2 of 2 pass");
  await expect(ui.card("Source").locator("ins")).toContainText("FATAL");
  await expectUsable(page);
  expect(await bench.version()).toBe(1);
  await ui.button("Use update").click();
  await ui.run("app.log");
  await expect(ui.result).toContainText(/v2.*errors3/);

  await ui.button("Undo").click();
  await expect(ui.card("Source")).not.toContainText("FATAL");
  expect(await bench.version()).toBe(1);
  await ui.button("Redo").click();
  await expect(ui.card("Source")).toContainText("FATAL");
});

test("an update that fails an example cannot be used, and the draft is kept", async ({ bench, ui, page }) => {
  bench.script.push(...Array(6).fill(answer(WRONG_SOURCE)));
  await describeFatalLines(bench, ui);
  await ui.button("Propose update").click();
  await expect(ui.card("Examples")).toContainText("0 of 2 pass");
  await expect(ui.button("Use update")).toHaveCount(0);
  await expectUsable(page);
  await ui.link("Back to editing").click();
  await expect(ui.box("Describe the change")).toHaveValue(CHANGE);
  expect(await bench.version()).toBe(1);
});

test("a proposal can be cancelled, and one whose routine has moved on cannot be used", async ({ bench, ui, page }) => {
  bench.script.push({ hang: true }, answer(NEW_SOURCE));
  await describeFatalLines(bench, ui);
  await ui.button("Propose update").click();
  await bench.model.received(1);
  await ui.button("Cancel").click();
  await expect(ui.card("Describe the change")).toContainText(/cancelled/i);
  await ui.button("Propose update").click();
  await expect(ui.button("Use update")).toBeVisible();
  await bench.box.json(0, ["save", bench.box.routine("errors", { ...TERMS, source: `${OLD_SOURCE}// Edited.\n`, examples: { plain: example("a.log", "ERROR a\nINFO b\n", 1) } })]);
  await expect(page.getByText("The routine has changed since")).toBeVisible();
  await expect(ui.button("Use update")).toHaveCount(0);
});

test("a test becomes an example with what it read, or says why it cannot", async ({ bench, ui }) => {
  bench.box.write("large.log", "ERROR a\n".repeat(300_000));
  bench.box.write("windows.log", "ERROR a\r\nFATAL b\r\n");
  await bench.open();
  await ui.run("large.log");
  await expect(ui.result).toContainText(/cannot become an example.*Ask your agent for a small example/);
  await ui.run("windows.log");
  await ui.button("Turn into an example").click();
  await expect(ui.box("Path of file 1")).toHaveValue("windows.log");
  await ui.box("errors").fill("2");
  await ui.box("Describe the change").fill(CHANGE);
  await ui.button("Me").click();
  await ui.box("Source").fill(NEW_SOURCE);
  await ui.button("Propose update").click();
  await expect(ui.card("Recent tests whose answer changes")).toContainText("windows.log");
  await ui.button("Use update").click();
  await expect(ui.card("Examples")).toContainText("2 examples");
  expect((await bench.show()).examples).toContainEqual(expect.objectContaining(example("windows.log", "ERROR a\r\nFATAL b\r\n", 2)));
  expect(bench.model.requests).toEqual([]);
});

test("an example made from a test keeps the commits and the folder that it saw", async ({ bench, ui }) => {
  await bench.box.git("init", "-q");
  await bench.box.git("commit", "-q", "--allow-empty", "-m", "First");
  const source = 'import { file, git } from "clearings"; export default ({ path }) => (path ? [git.log()[0].subject, file(path).size] : []);';
  await bench.save("latest", source, [{ path: "" }, []], { input: TERMS.input, capabilities: ["files", "git"] });
  await bench.open("routines/latest");
  await ui.run(`${bench.box.project}/app.log`);
  await ui.button("Turn into an example").click();
  await ui.box("Describe the change").fill("Keep this case.");
  await ui.button("Me").click();
  await ui.button("Propose update").click();
  await expect(ui.card("Examples")).toContainText("2 of 2 pass");
  await ui.button("Use update").click();
  await expect(ui.title).toHaveText("latest");
  await ui.card("Examples").getByText("example-2").click();
  await expect(ui.card("Examples")).toContainText(/Other fixtures.*"root".*"history"/s);
});

test("source that was edited on an earlier version can be dropped", async ({ bench, ui }) => {
  await bench.open("routines/errors/expand");
  await ui.button("Me").click();
  await ui.box("Source").fill(WRONG_SOURCE);
  await bench.box.json(0, ["save", bench.box.routine("errors", { ...TERMS, source: NEW_SOURCE, examples: {} })]);
  await ui.button("Drop those edits").click();
  await expect(ui.box("Source")).toHaveValue(NEW_SOURCE);
  await expect(ui.button("Drop those edits")).toHaveCount(0);
});

test("the contract editor adds a field, and keeps the rules that it does not understand", async ({ bench, ui, page }) => {
  const input = { type: "object", properties: { word: { type: "string", pattern: "^[a-z]+$" } }, not: { required: ["old"] } };
  const source = 'import { handoff } from "clearings"; export default ({ word, loud }) => (loud ? handoff("Too loud.") : word);';
  await bench.save("say", source, [{ word: "hi" }, "hi"], { input });
  await bench.open("routines/say/expand");
  await page.getByText("Input fields").click();
  await ui.box("New field of Input schema").fill("loud");
  await page.keyboard.press("Enter");
  await ui.select("Type of Input schema.loud").selectOption("boolean");
  await ui.button("Set loud").click();
  await ui.select("loud").selectOption("true");
  await ui.button("A handoff").click();
  await ui.box("Describe the change").fill("Declare the field `loud`.");
  await ui.button("Me").click();
  await expectUsable(page);
  await ui.button("Propose update").click();
  await ui.button("Use update").click();
  await expect(ui.card("Examples")).toContainText("handoff");
  expect((await bench.show("say")).input).toEqual({ ...input, properties: { ...input.properties, loud: { type: "boolean" } } });
});

test("the studio makes a new routine", async ({ bench, ui, page }) => {
  const examples = [example("b.log", "ERROR b\n", 1), WITHHELD].map((it, index) => ({ name: `case-${index}`, example: JSON.stringify(it) }));
  const schemas = { input: JSON.stringify(TERMS.input), output: JSON.stringify(TERMS.output) };
  const blueprint = { name: "severe", description: "Counts severe lines.", capabilities: ["files"], ...schemas, examples, questions: ["Does case matter?"] };
  bench.script.push(JSON.stringify(blueprint), answer(NEW_SOURCE));
  await bench.open("new");
  await ui.box("What should it do?").fill("Count the ERROR and FATAL lines of a log.");
  await expectUsable(page);
  await ui.button("Propose routine").click();
  await expect(ui.card("The model asks")).toContainText("Does case matter?");
  await ui.button("Use routine").click();
  await ui.run("app.log");
  await expect(ui.result).toContainText("errors3");
  await expect(ui.title).toHaveText("severe");
});
