// Type under `least` pixels as it is drawn, and whatever is clipped. Nothing may scroll on a screen that lies flat.
async ([least, mayScroll]) => {
  await document.fonts.ready;
  for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
  await Promise.allSettled(document.getAnimations().filter((a) => a.transitionProperty).map((a) => a.finished));
  const part = (name) => document.querySelector(`.st-key-${name}, #${name}`);
  const faults = [], chart = document.querySelector('.chart'), flat = innerWidth > innerHeight;
  const texts = document.createTreeWalker(part('stage'), NodeFilter.SHOW_TEXT);
  let measured = 0;
  while (texts.nextNode()) {
    const { parentElement: holder, data } = texts.currentNode;
    const isShown = holder.checkVisibility({ visibilityProperty: true }) && holder.getBoundingClientRect().width;
    if (!data.trim() || !isShown || holder.closest('[aria-hidden=true]:not(svg), [data-testid=stIconMaterial]')) continue;
    const { a, b } = holder.getScreenCTM?.() ?? { a: 1, b: 0 };
    const size = parseFloat(getComputedStyle(holder).fontSize) * Math.hypot(a, b);
    if (size < least) faults.push(`${data} is ${size.toFixed(1)} px`);
    measured += 1;
  }
  if (measured < 5) faults.push('there is no slide');
  const inside = (a, b) => a.left > b.left - 2 && a.right < b.right + 2 && a.top > b.top - 2 && a.bottom < b.bottom + 2;
  if (!inside(part('footer').getBoundingClientRect(), new DOMRect(0, 0, innerWidth, innerHeight)))
    faults.push('the buttons leave the screen');
  const main = document.querySelector('[data-testid=stMain]') ?? document.documentElement;
  for (const box of flat && !mayScroll ? [main, ...['sentence', 'side', 'footer'].map(part)] : [main])
    if (box.scrollWidth > box.clientWidth + 1 || (flat && box.scrollHeight > box.clientHeight + 1))
      faults.push(`${box.id || box.className.match(/st-key-\w+/) || 'the page'} scrolls`);
  if (chart?.matches('.scrolls')) return flat && !mayScroll ? [...faults, 'the chart scrolls'] : faults;
  for (const words of chart?.querySelectorAll('text') ?? []) {
    const box = words.getBoundingClientRect();
    if (box.width && !inside(box, chart.getBoundingClientRect())) faults.push(`${words.textContent} is clipped`);
  }
  return faults;
}
