package shop;

/** Two lines are wrong, and the comments are right. */
public class Basket {
  private int items;
  private int cents;

  public Basket add(int count, int price) {
    items += count;
    cents += count * price;
    return this;
  }

  /** From ten items on, a tenth is taken off. */
  public int total() {
    if (items >= 10) {
      return cents / 10;
    }
    return cents;
  }

  /** The mean price, or 0 for an empty basket. */
  public int meanPrice() {
    if (items == 0) {
      return cents / items;
    }
    return cents / Math.max(items, 1);
  }
}
