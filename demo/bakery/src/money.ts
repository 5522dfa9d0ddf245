/** Money is counted in whole cents, so that sums are exact. */
export type Cents = number;

/**
 * A share of an amount, **rounded down** to a whole cent.
 * Take it once, of a total: rounding each item loses cents.
 */
export function percent(share: number, amount: Cents): Cents {
  return Math.floor((amount * share) / 100);
}

export function sum(amounts: Cents[]): Cents {
  return amounts.reduce((total, amount) => total + amount, 0);
}

/** `1250` becomes `€12.50`. */
export function format(amount: Cents): string {
  return `€${(amount / 100).toFixed(2)}`;
}
