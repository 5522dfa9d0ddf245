import type { Item } from "./menu";
import { type Cents, sum } from "./money";

/** What one customer brings to the till. */
export class Basket {
  readonly items: Item[] = [];

  /** @param hour When they pay, from 0 to 23. */
  constructor(readonly hour: number) {}

  add(item: Item, count = 1): this {
    this.items.push(...Array<Item>(count).fill(item));
    return this;
  }

  /** The price of each item of one kind, cheapest first. */
  prices(kind: Item["kind"]): Cents[] {
    const items = this.items.filter((item) => item.kind === kind);
    return items.map((item) => item.price).sort((a, b) => a - b);
  }

  subtotal(): Cents {
    return sum(this.items.map((item) => item.price));
  }
}
