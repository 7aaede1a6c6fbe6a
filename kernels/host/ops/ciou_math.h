// The Complete IoU of one pair of boxes, and its gradient, as CANN defines them. Everything is
// free of branches, so that a loop over pairs vectorises.
#pragma once

#include <cmath>

namespace ascend::host::ciou {

constexpr float kPi = 3.14159265358979f;
constexpr float kAspectWeight = 4 / (kPi * kPi);
constexpr float kMaxAspect = 1e4f;

inline float smaller(float a, float b) { return b < a ? b : a; }
inline float larger(float a, float b) { return a < b ? b : a; }

// A box along one axis.
struct Span {
  float low, high;
  float size() const { return high - low; }
  float center() const { return (low + high) * 0.5f; }
};

struct Box {
  Span x, y;
};

template <bool kCentered>
inline Span to_span(float first, float second) {
  if constexpr (kCentered) return {first - second * 0.5f, first + second * 0.5f};
  return {first, second};
}

inline float overlap(Span a, Span b) { return smaller(a.high, b.high) - larger(a.low, b.low); }
inline float hull(Span a, Span b) { return larger(a.high, b.high) - smaller(a.low, b.low); }

// Within 2e-7. The polynomial is Abramowitz and Stegun's 4.4.49.
inline float arctan2(float y, float x) {
  const float rise = std::fabs(y), run = std::fabs(x);
  const float t = smaller(rise, run) / larger(rise, run), s = t * t;
  const float high =
      0.1065626393f +
      s * (-0.0752896400f + s * (0.0429096138f + s * (-0.0161657367f + s * 0.0028662257f)));
  const float sum =
      1 + s * (-0.3333314528f + s * (0.1999355085f + s * (-0.1420889944f + s * high)));
  const float acute = rise > run ? kPi / 2 - t * sum : t * sum;
  return std::copysign(x < 0 ? kPi - acute : acute, y);
}

struct Score {
  float overlap, atan_sub;
};

// `union_share` is 1 for "iou" and 0 for "iof": a flag here would stop the loop from vectorising.
inline Score score(Box b, Box g, float union_share) {
  const float wb = b.x.size(), hb = b.y.size() + 1e-9f, wg = g.x.size(), hg = g.y.size() + 1e-9f;
  const float area_b = (wb + 1e-16f) * (hb + 1e-16f), area_g = (wg + 1e-16f) * (hg + 1e-16f);
  const float shared = larger(overlap(b.x, g.x), 0) * larger(overlap(b.y, g.y) + 1e-9f, 0);
  const float iou = shared / (area_g + union_share * (area_b - shared));

  const float cw = hull(b.x, g.x), ch = hull(b.y, g.y);
  const float dx = b.x.center() - g.x.center(), dy = b.y.center() - g.y.center();
  const float distance = (dx * dx + dy * dy) / (cw * cw + ch * ch + 1e-16f);

  // atan(rg) - atan(rb), with one arctangent.
  const float rb = smaller(wb / hb, kMaxAspect), rg = smaller(wg / hg, kMaxAspect);
  const float atan_sub = arctan2(rg - rb, 1 + rg * rb);
  const float v = kAspectWeight * atan_sub * atan_sub;
  // CANN's epsilon here is lost in float32, so identical boxes can give 0 / 0, as they do there.
  const float alpha = v / (v - iou + 1);
  return {iou - distance - alpha * v, atan_sub};
}

// The derivatives of the score along one axis, which both boxes share.
struct AxisGradient {
  float overlap, hull, offset;
};

template <bool kCentered>
inline Span span_gradient(Span own, Span other, bool wins_ties, AxisGradient d, float d_size) {
  const auto beats = [=](float a, float b) { return wins_ties ? a >= b : a > b; };
  const float shift = d.offset * (own.center() - other.center());
  const float low = shift - d_size - (beats(own.low, other.low) ? d.overlap : 0) -
                    (beats(other.low, own.low) ? d.hull : 0);
  const float high = shift + d_size + (beats(other.high, own.high) ? d.overlap : 0) +
                     (beats(own.high, other.high) ? d.hull : 0);
  if constexpr (kCentered) return {low + high, (high - low) * 0.5f};
  return {low, high};
}

struct Gradients {
  Box b, g;
};

// Alpha counts as a constant, and a tied edge gives its whole gradient to g.
template <bool kCentered>
inline Gradients gradients(Box b, Box g, float atan_sub, float d) {
  const auto padded = [](float size) { return larger(size, 0) + 1e-9f; };
  const float wb = padded(b.x.size()), hb = padded(b.y.size());
  const float wg = padded(g.x.size()), hg = padded(g.y.size());
  const float reach_x = overlap(b.x, g.x), reach_y = overlap(b.y, g.y);
  const float iw = larger(reach_x, 0), ih = larger(reach_y, 0);
  const float per_union = 1 / (wb * hb + wg * hg - iw * ih), iou = iw * ih * per_union;
  const float d_union = -d * iou * per_union, d_shared = d * per_union - d_union;

  const float cw = padded(hull(b.x, g.x)), ch = padded(hull(b.y, g.y));
  const float dx = b.x.center() - g.x.center(), dy = b.y.center() - g.y.center();
  const float per_diagonal = 1 / (cw * cw + ch * ch), d_offset = -d * per_diagonal;
  const float d_diagonal = -d_offset * ((dx * dx + dy * dy) * per_diagonal);
  const AxisGradient x{reach_x < 0 ? 0 : d_shared * ih, 2 * cw * d_diagonal, d_offset};
  const AxisGradient y{reach_y < 0 ? 0 : d_shared * iw, 2 * ch * d_diagonal, d_offset};

  const float v = kAspectWeight * atan_sub * atan_sub;
  const float d_angle = -d * v / (v - iou + 1 + 1e-9f) * 2 * kAspectWeight * atan_sub;
  const float turn_b = -d_angle / (wb * wb + hb * hb), turn_g = d_angle / (wg * wg + hg * hg);
  return {{span_gradient<kCentered>(b.x, g.x, false, x, (d_union + turn_b) * hb),
           span_gradient<kCentered>(b.y, g.y, false, y, (d_union - turn_b) * wb)},
          {span_gradient<kCentered>(g.x, b.x, true, x, (d_union + turn_g) * hg),
           span_gradient<kCentered>(g.y, b.y, true, y, (d_union - turn_g) * wg)}};
}

}  // namespace ascend::host::ciou
