package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class BasketTest {
  @Test public void totalOfFew() { assertEquals(300, new Basket().add(3, 100).total()); }
  @Test public void totalOfNone() { assertEquals(0, new Basket().total()); }
  @Test public void totalOfTen() { assertEquals(900, new Basket().add(10, 100).total()); }
  @Test public void totalOfMany() { assertEquals(180, new Basket().add(20, 10).total()); }
  @Test public void meanOfTwo() { assertEquals(5, new Basket().add(2, 5).meanPrice()); }
  @Test public void meanOfNone() { assertEquals(0, new Basket().meanPrice()); }
}
