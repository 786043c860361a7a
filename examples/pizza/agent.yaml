# A form: the agent fills the slots, recaps them, and calls order() once the caller says yes.
format: 1
name: Pizza line
language: [en, es]

tasks:
  order:
    function: kitchen.py:order
    ask: [size, topping, quantity]
    words:
      en: [order a pizza, order, place an order]
      es: [pedir una pizza, pedir, encargar, hacer un pedido]
    noun: {en: [pizza, pizzas], es: [pizza, pizzas]}

slots:
  size:
    values: [small, medium, large]
    words: {en: size, es: tamaño}
    spoken:
      small: {es: pequeña}
      medium: {es: mediana}
      large: {es: grande}
    aliases:
      small: {en: little, es: [pequeñas, pequeño, chica, chicas, individual]}
      medium: {en: regular, es: [medianas, mediano]}
      large: {en: [big, family size], es: [grandes, familiar, familiares]}
  topping:
    values: [margherita, pepperoni, mushroom, ham, tuna, four cheese, vegetable]
    words: {en: [topping, toppings], es: [ingrediente, ingredientes, sabor]}
    spoken:
      margherita: {es: margarita}
      mushroom: {es: champiñones}
      ham: {es: jamón}
      tuna: {es: atún}
      four cheese: {es: cuatro quesos}
      vegetable: {es: verduras}
    aliases:
      margherita: {en: [margarita, plain]}
      mushroom: {en: mushrooms, es: setas}
      vegetable: {en: [veggie, vegetarian], es: [vegetal, vegetariana]}
  quantity:
    type: number
    min: 1
    max: 20
    words: {en: [pizzas, pizza], es: [pizzas, pizza]}

examples:
  en:
    - I'd like {quantity} {size} {topping} pizzas
    - a {size} one with {topping} on it
  es:
    - ponme {quantity} pizzas {size} de {topping}
    - una {size} con {topping}
