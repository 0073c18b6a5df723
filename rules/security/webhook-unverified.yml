id: webhook-unverified
severity: block
cwe: CWE-345
title: A webhook believes an event whose signature it has not checked
why: Anyone who knows the address can report a payment, a new user or a push.
reports: >-
  A handler that tests the name of a Stripe or Clerk event straight from the request, reads GitHub's or Svix's headers, or
  stands at an address such as `/webhooks/stripe`, while neither it nor its middleware checks a signature; one that falls back
  to the raw body when the check fails or has no secret.
leaves: >-
  Events made by `constructEvent` or `verify`, or fetched anew by their id. A function that is named as a check is believed,
  whether or not its answer is heeded.
fix: >-
  Make the event from the raw body with the provider's function, such as `stripe.webhooks.constructEvent`, and answer 400 when
  that fails.
examples:
  - file: app/api/stripe/webhook/route.ts
    bad: |
      export async function POST(request: Request) {
        const event = await request.json();
        if (event.type === "invoice.paid") await markPaid(event.data.object.id);
        return new Response("ok");
      }
    good: |
      export async function POST(request: Request) {
        const signature = request.headers.get("stripe-signature");
        const event = stripe.webhooks.constructEvent(await request.text(), signature, secret);
        if (event.type === "invoice.paid") await markPaid(event.data.object.id);
        return new Response("ok");
      }
