// A canvas would give no indices, only 8 bits, and translucent colours rounded by premultiplying. So the page
// decodes a PNG itself when the pointer first rests on it.
function pngChunks(dataUrl) {
  const text = atob(dataUrl.slice(dataUrl.indexOf(",") + 1));
  const bytes = new Uint8Array(text.length), view = new DataView(bytes.buffer), chunks = {};
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  for (let at = 8; at < bytes.length; at += 12 + view.getUint32(at)) {
    (chunks[text.slice(at + 4, at + 8)] ??= []).push(bytes.subarray(at + 8, at + 8 + view.getUint32(at)));
  }
  return { chunks, width: view.getUint32(16), height: view.getUint32(20), bits: bytes[24], type: bytes[25] };
}

function paeth(left, above, corner) {
  const a = Math.abs(above - corner), b = Math.abs(left - corner), c = Math.abs(left + above - 2 * corner);
  return a <= b && a <= c ? left : b <= c ? above : corner;
}

function unfilter(data, stride, step) {
  for (let row = 0; row < data.length; row += stride) {
    const filter = data[row];
    for (let x = 1; filter && x < stride; ++x) {
      const at = row + x, left = x > step ? data[at - step] : 0, above = row ? data[at - stride] : 0;
      data[at] += filter === 1 ? left : filter === 2 ? above : filter === 3 ? (left + above) >> 1
          : paeth(left, above, row && x > step ? data[at - stride - step] : 0);
    }
  }
}

// Gives a function from a position to { samples: [r, g, b, a], digits, index }, or to null outside the picture.
async function readPng(dataUrl) {
  const { chunks, width, height, bits, type } = pngChunks(dataUrl);
  const channels = [1, 0, 3, 1, 2, 0, 4][type], stride = 1 + Math.ceil(width * channels * bits / 8);
  const inflated = new Blob(chunks.IDAT).stream().pipeThrough(new DecompressionStream("deflate"));
  const data = new Uint8Array(await new Response(inflated).arrayBuffer()), full = 2 ** bits - 1;
  unfilter(data, stride, Math.ceil(channels * bits / 8));
  return (x, y) => {
    if (x < 0 || y < 0 || x >= width || y >= height) return null;
    const sample = channel => {
      const bit = (x * channels + channel) * bits, at = y * stride + 1 + (bit >> 3);
      return bits === 16 ? data[at] << 8 | data[at + 1] : data[at] >> (8 - bits - bit % 8) & full;
    };
    if (type === 3) {
      const index = sample(0), color = chunks.PLTE[0].subarray(3 * index, 3 * index + 3);
      return { samples: [...color, chunks.tRNS?.[0][index] ?? 255], digits: 2, index };
    }
    const color = channels < 3 ? [0, 0, 0] : [0, 1, 2];
    return { samples: [...color.map(sample), channels % 2 ? full : sample(channels - 1)], digits: bits / 4 };
  };
}
