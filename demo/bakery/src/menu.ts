import type { Cents } from "./money";

export interface Item {
  name: string;
  kind: "bread" | "pastry" | "drink";
  price: Cents;
}

export const menu = {
  baguette: { name: "Baguette", kind: "bread", price: 215 },
  rye: { name: "Rye loaf", kind: "bread", price: 495 },
  bun: { name: "Cardamom bun", kind: "pastry", price: 345 },
  croissant: { name: "Croissant", kind: "pastry", price: 185 },
  coffee: { name: "Coffee", kind: "drink", price: 280 },
} satisfies Record<string, Item>;
