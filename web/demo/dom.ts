/** The element of index.html that has this id. */
export const byId = <T extends Element = HTMLElement>(id: string) => document.querySelector(`#${id}`) as T;

/** A new element. Strings among its children become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

/** Lets the page draw and take input. */
export const nextTask = () => new Promise((resolve) => setTimeout(resolve));
