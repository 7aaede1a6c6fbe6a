// The Complete IoU of one pair of boxes, and its gradient, as CANN defines them. Everything is
// free of branches, so that a loop over pairs vectorises, and comes in short steps: see `Stage`, in
// ciou.cpp.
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

// GCC compares and blends where `smaller` or `larger` has a constant, so these are hidden from it.
struct Bounds {
  float zero = 0, max_aspect = kMaxAspect;

  Bounds() { asm("" : "+m"(*this)); }
};

struct Terms {
  float iou, distance, aspect_b, aspect_g;
};

// `union_share` is 1 for "iou" and 0 for "iof": a flag here would stop the loop from vectorising.
inline Terms terms_of(Box b, Box g, float union_share, Bounds bounds) {
  const float wb = b.x.size(), hb = b.y.size() + 1e-9f, wg = g.x.size(), hg = g.y.size() + 1e-9f;
  const float area_b = (wb + 1e-16f) * (hb + 1e-16f), area_g = (wg + 1e-16f) * (hg + 1e-16f);
  const float shared =
      larger(overlap(b.x, g.x), bounds.zero) * larger(overlap(b.y, g.y) + 1e-9f, bounds.zero);
  const float cw = hull(b.x, g.x), ch = hull(b.y, g.y);
  const float dx = b.x.center() - g.x.center(), dy = b.y.center() - g.y.center();
  return {shared / (area_g + union_share * (area_b - shared)),
          (dx * dx + dy * dy) / (cw * cw + ch * ch + 1e-16f), wb / hb, wg / hg};
}

// The angle atan2(y, x). `slope` is the tangent of its distance from the nearest axis.
struct Direction {
  float y, x, slope;
};

// atan(aspect_g) - atan(aspect_b), so that one arctangent serves.
inline Direction turn_between(Terms terms, Bounds bounds) {
  const float b = smaller(terms.aspect_b, bounds.max_aspect);
  const float g = smaller(terms.aspect_g, bounds.max_aspect);
  const float y = g - b, x = 1 + g * b, rise = std::fabs(y), run = std::fabs(x);
  return {y, x, smaller(rise, run) / larger(rise, run)};
}

// For t in [0, 1], within 2e-7. The polynomial is Abramowitz and Stegun's 4.4.49.
inline float arctan(float t) {
  const float s = t * t, q = s * s;
  const float even = 0.1999355085f + q * (0.1065626393f + q * (0.0429096138f + q * 0.0028662257f));
  const float odd =
      -0.3333314528f + q * (-0.1420889944f + q * (-0.0752896400f - q * 0.0161657367f));
  return t * (1 + s * (odd + s * even));
}

inline float angle_of(Direction turn, float from_axis) {
  const float acute = std::fabs(turn.y) > std::fabs(turn.x) ? kPi / 2 - from_axis : from_axis;
  return std::copysign(turn.x < 0 ? kPi - acute : acute, turn.y);
}

inline float score(Terms terms, float atan_sub) {
  const float v = kAspectWeight * atan_sub * atan_sub;
  // CANN's epsilon here is lost in float32, so identical boxes can give 0 / 0, as they do there.
  const float alpha = v / (v - terms.iou + 1);
  return terms.iou - terms.distance - alpha * v;
}

// What the gradient needs of two boxes along one axis. `reach` is negative where they lie apart.
struct Extents {
  float b, g, reach, hull, offset;
};

inline Extents extents_of(Span b, Span g, Bounds bounds) {
  const auto padded = [=](float size) { return larger(size, bounds.zero) + 1e-9f; };
  return {padded(b.size()), padded(g.size()), overlap(b, g), padded(hull(b, g)),
          b.center() - g.center()};
}

// The IoU, and the score's derivatives by the union, each axis's reach, the centres' offset and
// the hull's squared diagonal.
struct Slopes {
  float iou, d_union, d_reach_x, d_reach_y, d_offset, d_diagonal;
};

inline Slopes slopes_of(Extents x, Extents y, float d, Bounds bounds) {
  const float iw = larger(x.reach, bounds.zero), ih = larger(y.reach, bounds.zero);
  const float per_union = 1 / (x.b * y.b + x.g * y.g - iw * ih), iou = iw * ih * per_union;
  const float d_union = -d * iou * per_union, d_shared = d * per_union - d_union;
  const float per_diagonal = 1 / (x.hull * x.hull + y.hull * y.hull), d_offset = -d * per_diagonal;
  const float distance = (x.offset * x.offset + y.offset * y.offset) * per_diagonal;
  return {iou,
          d_union,
          x.reach < 0 ? 0 : d_shared * ih,
          y.reach < 0 ? 0 : d_shared * iw,
          d_offset,
          -d_offset * distance};
}

// The aspect term's derivative by a box's width, over its height. By its height it is the opposite.
struct Turns {
  float b, g;
};

// Alpha counts as a constant.
inline Turns turns_of(Extents x, Extents y, float iou, float atan_sub, float d) {
  const float v = kAspectWeight * atan_sub * atan_sub;
  const float d_angle = -d * v / (v - iou + 1 + 1e-9f) * 2 * kAspectWeight * atan_sub;
  return {-d_angle / (x.b * x.b + y.b * y.b), d_angle / (x.g * x.g + y.g * y.g)};
}

struct SpanGradients {
  Span b, g;
};

// Along x, or along y. A tied edge gives its whole gradient to g.
template <bool kCentered>
inline SpanGradients span_gradients(bool is_x, Span b, Span g, Extents along, Extents across,
                                    Slopes d, Turns turns) {
  const float d_reach = is_x ? d.d_reach_x : d.d_reach_y, d_hull = 2 * along.hull * d.d_diagonal;
  const float shift = d.d_offset * along.offset;
  const float d_size_b = (d.d_union + (is_x ? turns.b : -turns.b)) * across.b;
  const float d_size_g = (d.d_union + (is_x ? turns.g : -turns.g)) * across.g;
  SpanGradients to{{shift - d_size_b, shift + d_size_b}, {-shift - d_size_g, -shift + d_size_g}};
  const auto give = [](bool b_wins, float share, float& to_b, float& to_g) {
    const float won = b_wins ? share : 0, lost = b_wins ? 0 : share;
    to_b += won, to_g += lost;
  };
  give(b.low > g.low, -d_reach, to.b.low, to.g.low);
  give(b.low < g.low, -d_hull, to.b.low, to.g.low);
  give(b.high < g.high, d_reach, to.b.high, to.g.high);
  give(b.high > g.high, d_hull, to.b.high, to.g.high);
  const auto centered = [](Span d) { return Span{d.low + d.high, (d.high - d.low) * 0.5f}; };
  return kCentered ? SpanGradients{centered(to.b), centered(to.g)} : to;
}

}  // namespace ascend::host::ciou
