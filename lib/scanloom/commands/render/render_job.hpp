#pragma once

#include "scanloom/commands/render/render_options.hpp"
#include "scanloom/jobs/job.hpp"

namespace scanloom {

class RenderJob : public Job {
 public:
  void declare(Options& options) override { options_.declare(options); }
  Plan plan(Context& context) override;

  [[nodiscard]] const RenderOptions& options() const { return options_; }

 private:
  RenderOptions options_;
};

}  // namespace scanloom
