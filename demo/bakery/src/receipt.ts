import type { Bill } from "./checkout";
import { type Cents, format, percent } from "./money";

export function receipt({ subtotal, deal, total }: Bill): string {
  const rows = [row("Subtotal", subtotal)];
  if (deal) {
    rows.push(row(`${deal.label}, off`, deal.saving));
  }
  rows.push(row("Total", total));
  rows.push(row("Loyalty credit", percent(3, total)));
  return rows.join("\n");
}

function row(label: string, amount: Cents): string {
  return label.padEnd(24) + format(amount).padStart(8);
}
