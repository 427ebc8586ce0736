#pragma once

// The tileset template of Ernest Pazera's "Isometric Game Programming with DirectX 7.0".
//
//   +--a==+-==A+     The last column starts with five key colours: transparent (+), frame (-), anchor outside
//   |     |    -     the figure (a), the figure's extent (=) and anchor inside it (A). Transparent pixels in
//   =  ## =  ##a     row 0 and column 0 mark the walls between cells. A tile's top wall gives its extent and
//   A  ## A ###=     anchor in x, and its left wall gives them in y.
//   |     |    A
//   +-----+----+

#include "scanloom/model/image.hpp"
#include "scanloom/model/rows.hpp"
#include "scanloom/model/sheet/template_reading.hpp"

namespace scanloom {

/// Faults are part of the result, so that a preview can show them.
TemplateReading read_template(RowSource& rows, Workers& workers);
TemplateReading read_template(const Image& image);

}  // namespace scanloom
