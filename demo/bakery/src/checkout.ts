import type { Basket } from "./basket";
import type { Cents } from "./money";
import type { Offer } from "./offer";

export interface Bill {
  subtotal: Cents;
  /** The offer that was applied, if any saved money. */
  deal?: Deal;
  total: Cents;
}

export interface Deal {
  label: string;
  saving: Cents;
}

/** Prices a basket under the best of today's offers. */
export function checkout(basket: Basket, offers: Offer[]): Bill {
  const subtotal = basket.subtotal();
  const deal = bestDeal(basket, offers);
  return { subtotal, deal, total: subtotal - (deal?.saving ?? 0) };
}

function bestDeal(basket: Basket, offers: Offer[]): Deal | undefined {
  let best: Deal | undefined;
  for (const offer of offers) {
    const saving = offer.saving(basket);
    if (saving > (best?.saving ?? 0)) {
      best = { label: offer.label, saving };
    }
  }
  return best;
}
