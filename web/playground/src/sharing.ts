// What leaves the page: the link in the address bar, and the module as a file.

import { byId, element } from "./dom.ts";
import { fromFragment, toFragment } from "./fragment.ts";
import { type State, fileName } from "./state.ts";
import type { Product } from "./updater.ts";

/** Browsers limit how often the address may change. */
const ADDRESS_DELAY = 400;
const NOTICE_TIME = 6000;

let addressTimer: number | undefined;
let noticeTimer: number | undefined;

function notify(message: string): void {
  const notice = byId("notice", HTMLElement);
  notice.textContent = message;
  clearTimeout(noticeTimer);
  noticeTimer = window.setTimeout(() => (notice.textContent = ""), NOTICE_TIME);
}

/** The state that the address holds, if it holds one. */
export async function readAddress(): Promise<State | undefined> {
  clearTimeout(addressTimer);
  if (!location.hash) return undefined;
  try {
    return await fromFragment(location.hash.slice(1));
  } catch {
    notify("This link is damaged or too large, so its shader was not opened.");
    return undefined;
  }
}

/** Gives whether the state fits in a link. One that does not leaves no older state behind. */
async function writeAddress(state: State): Promise<boolean> {
  const before = location.href;
  const address = new URL(before);
  address.hash = await toFragment(state).catch(() => "");
  // The user may have followed another link meanwhile.
  if (location.href === before) history.replaceState(null, "", address);
  return address.hash !== "";
}

export function writeAddressSoon(state: State): void {
  clearTimeout(addressTimer);
  addressTimer = window.setTimeout(() => void writeAddress(state), ADDRESS_DELAY);
}

export async function copyLink(state: State): Promise<void> {
  clearTimeout(addressTimer);
  if (!(await writeAddress(state))) {
    notify("This shader is too large for a link.");
    return;
  }
  try {
    await navigator.clipboard.writeText(location.href);
    notify("Copied a link to this shader and its settings.");
  } catch {
    notify("The address bar now holds the link. Copy it from there.");
  }
}

export function download({ state, words }: Product): void {
  const link = element("a", "");
  link.download = `${fileName(state)}.spv`;
  link.href = URL.createObjectURL(new Blob([words], { type: "application/octet-stream" }));
  link.click();
  // Some browsers read the file only once the user has agreed to save it.
  setTimeout(() => {
    URL.revokeObjectURL(link.href);
  }, 60_000);
}
