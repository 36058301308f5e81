// The change that a person is preparing for a routine. Several pages add to it.

import { exampleDraft } from "../edit/example.js";
import { draft } from "../lib/drafts.js";
import { routineHref } from "../lib/words.js";

/** @type {(routine: Routine) => Expansion} */
export const expansionOf = ({ name }) => draft(`expand:${name}`, () => ({ examples: [], change: "", dropped: [] }));

/** A name that none of the routine's examples has, stored or new. */
export function freeName(/** @type {Routine} */ routine) {
  const taken = [...routine.examples, ...expansionOf(routine).examples].map(({ name }) => name);
  let number = taken.length + 1;
  while (taken.includes(`example-${number}`)) number++;
  return `example-${number}`;
}

/**
 * Adds an example to the change, in place of an untouched first one, and goes there.
 * @type {(routine: Routine, example: Partial<Example>, change?: string) => void}
 */
export function addExample(routine, example, change = "") {
  const expansion = expansionOf(routine);
  expansion.examples = expansion.examples.filter((it) => JSON.stringify(it) !== expansion.untouched);
  expansion.examples.push(exampleDraft(freeName(routine), example, routine));
  expansion.change ||= change;
  location.hash = routineHref(routine.name, "expand");
}
