// A model behind OpenAI's Responses API. The provider is asked to store nothing.
#pragma once

#include "host/models/http_model.hpp"

namespace sqlscout::host {

class Responses : public HttpModel {
 public:
  using HttpModel::HttpModel;

 private:
  [[nodiscard]] Json body_for(const Prompting& prompting) const override;
  [[nodiscard]] std::unique_ptr<ReplyStream> open_stream(const Prompting& prompting,
                                                         const ReplyListener& listener) const override;
  [[nodiscard]] std::vector<Workaround> workarounds_for(const Complaint& complaint,
                                                        const Prompting& prompting) const override;
};

}  // namespace sqlscout::host
